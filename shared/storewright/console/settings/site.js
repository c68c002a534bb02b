// The site's domains, and its services' secrets.

import { all, app, core } from "../lib/api.js";
import {
  badge,
  button,
  card,
  confirmThen,
  empty,
  field,
  formDialog,
  h,
  iconButton,
  input,
  muted,
  outLink,
  row,
  stack,
  table,
  toast,
} from "../lib/ui.js";
import { copyable, form } from "../sign-in/dom.js";

export async function domains(again) {
  const { domains, url, wanted = domains, pending = [] } = await core("/project/domains/read");
  const { operator } = app.session;
  // The operator grants what they add, but not what an owner has asked for, unless they say so.
  const write = (names, grant) => core("/project/domains/write", { domains: names, grant });
  const save = async (data) => {
    const names = data
      .get("domains")
      .split(/[\s,]+/)
      .filter(Boolean);
    const isNew = (name) => !wanted.some((each) => name.toLowerCase().replace(/^https?:\/\/|[./]+$/g, "") === each);
    const saved = await write(names, operator ? names.filter(isNew) : []);
    toast(saved.pending ? "Saved. Each new domain is served once it is proved." : "Saved.");
    again();
  };
  const takeBack = (domain) =>
    confirmThen(`Take ${domain} back?`, "It stops showing this store.", "Take it back", () =>
      core("/project/domains/revoke", { domain }).then(again),
    );
  const served = (domain, place) => [
    domain,
    badge(place ? `Redirects to ${domains[0]}` : "The site's address", "good"),
    operator && button("Revoke", () => takeBack(domain), "small", { ariaLabel: `Revoke ${domain}` }),
  ];
  const proof = ({ domain, record }) => {
    const problem = h("p", { className: "problem", role: "alert" });
    const check = async () => {
      const left = (await core("/project/domains/verify")).pending ?? [];
      problem.textContent = left.find((each) => each.domain === domain)?.problem ?? "";
      if (left.length < pending.length) again();
    };
    return card(
      `Prove that ${domain} is yours`,
      muted("It is not served yet. Add this TXT record where you manage its DNS, and leave it there."),
      copyable("Name", record.name),
      copyable("Value", record.value),
      problem,
      row(
        button("Check DNS", check, "primary"),
        operator && button("Grant it without proof", () => write(wanted, [domain]).then(again)),
      ),
    );
  };
  const box = h("textarea", { name: "domains", rows: 4, value: wanted.join("\n"), placeholder: "shop.example.com" });
  return stack(
    card(
      "Domains",
      url ? muted("The site is at ", outLink(url, url), ".") : muted("The site has no address yet. Give it a domain."),
      domains.length > 0 && table(["Served at", "As", ""], domains.map(served)),
      form(
        save,
        field(
          "One on each line",
          box,
          "The first that is proved is the site's address, and the others redirect to it. Point their DNS at this install first.",
        ),
        row(h("button", { className: "primary" }, "Save")),
      ),
    ),
    pending.map(proof),
  );
}

export async function secrets(again) {
  const service = async ({ id }, env) => {
    const line = ({ name, set }) => {
      const save = ({ value }) => core("/project/services/secrets/set", { env, id, name, value }).then(again);
      const ask = () =>
        formDialog(
          `Set ${name}`,
          "Save",
          save,
          field(
            "Value",
            input("value", { type: "password", autocomplete: "off" }),
            "No model, log or person sees it again.",
          ),
        );
      const clear = () => core("/project/services/secrets/delete", { env, id, name }).then(again);
      return [
        name,
        set ? badge("Set", "good") : badge("Not set", "bad"),
        row(button(set ? "Replace" : "Set", ask, "small"), set && iconButton("trash", `Clear ${name}`, clear)),
      ];
    };
    const { secrets } = await core("/project/services/secrets/list", { env, id });
    return (
      secrets.length &&
      card(
        `${id}, on the ${env === "prod" ? "live site" : "working copy"}`,
        table(["Secret", "State", ""], secrets.map(line)),
      )
    );
  };
  const ofEnvironment = async (env) =>
    Promise.all((await all("/project/services/list", { env }, "services")).map((each) => service(each, env)));
  const cards = (await Promise.all(["demo", "prod"].map(ofEnvironment))).flat().filter(Boolean);
  return cards.length
    ? stack(cards)
    : empty(
        "No service needs a secret",
        "When the assistant writes a service that needs a key, such as a payment provider's, you set it here.",
      );
}
