import { assistantAddress, choice, copyable, form, h, lead, show } from "./dom.js";
import { ask, signIn } from "./session.js";

const MAY = {
  viewer: "Look at content, templates and history",
  editor: "Change pages, products and files",
  designer: "Change content, templates, styles and scripts",
  owner: "Everything, including who else has access",
};

function welcome(invite, accessToken) {
  const keep = "It is shown only now. Keep it in your password manager: you sign in with it.";
  show(
    `Welcome to ${invite.storeName}`,
    lead("You are a member now."),
    copyable("Your access token", accessToken, keep),
    assistantAddress(),
  );
}

function offer(invite, credential) {
  const accept = async (fields) => {
    const session = await signIn(credential, fields.has("remember"));
    history.replaceState(null, "", location.pathname);
    welcome(invite, session.accessToken);
  };
  const rows = {
    "Invited as": invite.subject,
    Role: invite.role[0].toUpperCase() + invite.role.slice(1),
    "You may": MAY[invite.role] + (invite.publish && invite.role !== "owner" ? ", and publish" : ""),
    Expires: new Date(invite.expiresAt).toLocaleString("en", { dateStyle: "long", timeStyle: "short" }),
  };
  const inviter = invite.invitedBy === "owner" ? "The owner" : invite.invitedBy;
  show(
    `Join ${invite.storeName}`,
    lead(h("b", {}, inviter), " has invited you. This link works once."),
    h("dl", {}, ...Object.entries(rows).flatMap(([term, value]) => [h("dt", {}, term), h("dd", {}, value)])),
    form(
      accept,
      choice({ type: "checkbox", name: "remember", checked: true }, "Stay signed in on this device"),
      h("button", { className: "primary" }, "Accept invitation"),
    ),
  );
}

async function open() {
  const credential = location.hash.slice(1);
  try {
    if (!credential) throw new Error("This address has no invitation in it. Open the whole link that you got.");
    offer(await ask("sign-in/invitation", { credential }), credential);
  } catch (error) {
    show("This link does not work", lead(error.message));
  }
}

addEventListener("hashchange", open);
await open();
