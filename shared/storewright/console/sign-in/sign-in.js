// <sw-sign-in>: asks for a token, an invitation or single sign-on, then fires "signed-in" with the session.

import { choice, form, h, show } from "./dom.js";
import { ask, signIn, signOut, startSso } from "./session.js";

const HINT =
  "You got a token with your invitation, and an owner can send a new link. " +
  "On your own machine, paste the link that “storewright dev” printed.";

class SignIn extends HTMLElement {
  async connectedCallback() {
    const submit = async (fields) => {
      const detail = await signIn(fields.get("credential"), fields.has("remember"));
      this.dispatchEvent(new CustomEvent("signed-in", { detail, bubbles: true }));
    };
    const input = { name: "credential", type: "password", required: true, autocomplete: "current-password" };
    this.replaceChildren(
      form(
        submit,
        h("label", { className: "field" }, "Access token or sign-in link", h("input", input)),
        h("small", {}, HINT),
        choice({ type: "checkbox", name: "remember" }, "Stay signed in on this device"),
        h("button", { className: "primary" }, "Sign in"),
      ),
    );
    const { sso } = await ask("sign-in/options").catch(() => ({}));
    if (!sso) return;
    const button = h("button", { onclick: () => startSso(sso) }, "Continue with single sign-on");
    this.prepend(button, h("p", { className: "or" }, "or"));
  }
}

customElements.define("sw-sign-in", SignIn);

export function askToSignIn(why, then) {
  const element = h("sw-sign-in");
  element.addEventListener("signed-in", (event) => then(event.detail));
  show("Sign in", why, element);
}

/** Says who is signed in, and lets them leave. */
export function account(session, afterLeaving) {
  const leave = async () => {
    await signOut();
    afterLeaving();
  };
  const name = h("b", {}, session.operator ? "the operator" : session.subject);
  const button = h("button", { className: "link", onclick: leave }, "Sign out");
  return h("footer", {}, h("span", {}, "Signed in as ", name), button);
}
