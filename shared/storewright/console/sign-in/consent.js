import { ROLES, choice, facts, form, h, lead, show } from "./dom.js";
import { ask, resume } from "./session.js";
import { account, askToSignIn } from "./sign-in.js";

const back = (label) => facts.back && h("a", { className: "button", href: facts.back }, label);

const start = () => askToSignIn(lead(h("b", {}, facts.app), " wants to work on your store."), askForConsent);

const BEYOND_ROLE = {
  "reports.read": ["See totals of sales and forms", "Never a name, an address or anything that a visitor typed."],
  "brief.write": ["Keep notes in the store's brief", "Every assistant follows them, your own too."],
};

function rightsIn(store) {
  const roles = Object.keys(ROLES).slice(0, Object.keys(ROLES).indexOf(store.role) + 1);
  const suggested = store.role === "owner" ? "designer" : store.role;
  const publish = ["Publish to the live site", "Without this, changes stay in the working copy."];
  const extras = Object.entries(BEYOND_ROLE)
    .filter(([right]) => store.capabilities.includes(right))
    .map(([value, words]) =>
      choice({ type: "checkbox", name: "also", value, checked: value === "reports.read" }, ...words),
    );
  // An owner's role has both, so an empty box beside it would promise a limit that does not hold.
  const follow = ({ target }) => {
    if (target.name !== "role") return;
    for (const box of extras.map((each) => each.querySelector("input"))) {
      if (!box.disabled) box.dataset.chosen = box.checked;
      box.disabled = target.value === "owner";
      box.checked = box.disabled || box.dataset.chosen === "true";
    }
  };
  return h(
    "fieldset",
    { onchange: follow },
    h("legend", {}, "What it may do"),
    ...roles.map((role) =>
      choice({ type: "radio", name: "role", value: role, checked: role === suggested }, ...ROLES[role]),
    ),
    store.capabilities.includes("publish") && choice({ type: "checkbox", name: "publish" }, ...publish),
    extras,
  );
}

function toolsets() {
  const box = (checked) => (name) => {
    const input = { type: "checkbox", name: "toolsets", value: name, checked };
    return choice(input, name[0].toUpperCase() + name.slice(1), facts.toolsets[name]);
  };
  const names = Object.keys(facts.toolsets);
  const suggested = names.filter((name) => facts.suggested.includes(name));
  const others = names.filter((name) => !suggested.includes(name));
  const more = h("details", {}, h("summary", {}, "More tools"), ...others.map(box(false)));
  return h("fieldset", {}, h("legend", {}, "Tools it gets"), ...suggested.map(box(true)), others.length && more);
}

function askForConsent(session) {
  const stores = session.stores.filter((store) => !facts.storeId || store.storeId === facts.storeId);
  if (!stores.length) {
    const problem = facts.storeId ? `You are not a member of “${facts.storeId}”.` : "There is no store yet.";
    return show("No store to connect", lead(problem), back("Cancel"), account(session, start));
  }
  const options = stores.map((store) => h("option", {}, `${store.name} (${store.storeId})`));
  const picker = h("select", { onchange: () => rights.replaceChildren(rightsIn(picked())) }, ...options);
  const picked = () => stores[picker.selectedIndex];
  const rights = h("div", {}, rightsIn(picked()));

  const allow = async (fields) => {
    if (!fields.has("toolsets")) throw new Error("Choose at least one group of tools.");
    const answer = {
      request: location.search.slice(1),
      storeId: picked().storeId,
      role: fields.get("role"),
      publish: fields.has("publish"),
      also: fields.getAll("also"),
      toolsets: fields.getAll("toolsets"),
    };
    const { redirect } = await ask("authorize", answer, picked().token);
    show("Connected", lead("Returning you to ", h("b", {}, facts.app), ". You can close this tab."));
    location.assign(redirect);
  };
  const destination = h("b", {}, facts.destination);
  show(
    `Connect ${facts.app}`,
    lead("Access goes to ", destination, ". Allow it only if you started this connection yourself."),
    form(
      allow,
      h("label", { className: "field" }, "Store", picker),
      rights,
      toolsets(),
      h("div", { className: "actions" }, back("Cancel"), h("button", { className: "primary" }, "Allow")),
    ),
    account(session, start),
  );
}

if (facts.problem) {
  show("This app cannot connect", lead(facts.problem), back(`Back to ${facts.destination}`));
} else {
  const session = await resume();
  if (session) askForConsent(session);
  else start();
}
