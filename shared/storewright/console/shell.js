// What stands around every screen: the store switcher, the menu, and the Publish button.

import { saveAll } from "./forms/draft.js";
import { app, can, core } from "./lib/api.js";
import { icon } from "./lib/icons.js";
import { reviewAndPublish } from "./lib/publish.js";
import { releasesNote } from "./lib/releases.js";
import {
  button,
  checkbox,
  dialog,
  field,
  fill,
  formDialog,
  h,
  iconButton,
  input,
  link,
  menu,
  muted,
  outLink,
  route,
  routeTo,
  row,
  spread,
  words,
} from "./lib/ui.js";
import { view } from "./lib/view.js";
import { SCREENS } from "./screens/all.js";
import { signOut } from "./sign-in/session.js";

const storeIdField = () =>
  field(
    "Id",
    input("id", { pattern: "[a-z0-9][a-z0-9\\-]*" }),
    "Lower-case letters, digits and hyphens. It is part of the store's address.",
  );

function enter(storeId) {
  history.replaceState(null, "", `#/${storeId}`);
  location.reload();
}

export function newStoreButton() {
  const create = async ({ id, name, locales, sample }) => {
    await core("/project/stores/create", {
      storeId: id,
      name,
      sample: Boolean(sample),
      locales: sample ? null : locales.split(/[\s,]+/).filter(Boolean),
    });
    enter(id);
  };
  const fields = () => [
    field("Name", input("name")),
    storeIdField(),
    field("Languages", input("locales", { value: "en" }), "Such as “en, fr”. The first is the default."),
    checkbox("Start from the sample shop, in English and French", { name: "sample" }),
  ];
  return button("New store", () => formDialog("New store", "Create", create, ...fields()), "primary");
}

function switcher() {
  const copy = async ({ id }) => enter((await core("/project/stores/copy", { to: id })).storeId);
  const note =
    "The copy gets the content, files, history, orders and members. Domains, tokens and service secrets stay behind.";
  const duplicate = button("Duplicate this store", () =>
    formDialog(`Duplicate ${app.store.name}`, "Duplicate", copy, muted(note), storeIdField()),
  );
  const stores = app.session.stores.map(({ storeId, name, role }) => [
    [name, h("small", {}, `${storeId} · ${role}`)],
    `#/${storeId}`,
  ]);
  const element = dialog(
    "Stores",
    menu(stores, `#/${app.store.storeId}`),
    app.session.operator && row(newStoreButton(), duplicate),
  );
  element.onclick = (event) => event.target.closest("a") && element.close();
}

async function pinned() {
  const item = ({ kind, label, page, collection, path, url }) => {
    const text = [
      icon(kind === "link" ? "out" : "pin"),
      h("span", {}, label ?? (path ? path : words(page ?? collection))),
    ];
    if (kind === "link") return outLink(text, url);
    return link(
      text,
      kind === "page" ? route(page) : kind === "collection" ? route("content", collection) : (routeTo(path) ?? route()),
    );
  };
  const { items } = (await core("/project/console/read")).menu;
  return items.length && [h("small", {}, "Pinned"), items.map(item)];
}

async function publishing() {
  const { total: waiting } = await core("/project/publish/count");
  return h("small", {}, waiting ? `${waiting} unpublished` : "Everything is live");
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("storewright.theme", (style.colorScheme = isDark ? "light" : "dark"));
}

export function shell() {
  const allowed = Object.entries(SCREENS).filter(([, { right }]) => !right || can(right));
  const links = new Map(
    allowed.map(([name, { label }]) => [name, link([icon(name), h("span", {}, label)], route(name))]),
  );
  const title = h("h1", { tabIndex: -1 }),
    content = h("div", { className: "screen" });
  const mark = h("img", { src: new URL("sign-in/mark.svg", import.meta.url), alt: "" });
  const leave = async () => {
    await saveAll();
    await signOut();
    history.replaceState(null, "", location.pathname);
    location.reload();
  };
  const live = view(
    async () =>
      outLink(
        "View site",
        (await core("/project/preview", { env: "prod" }).catch(() => ({ url: route("settings", "domains") }))).url,
        "button quiet",
      ),
    { live: false },
  );
  const publish = button("Publish", () => saveAll().then(() => reviewAndPublish()), "primary");
  const foot = spread(
    h("small", {}, app.session.subject),
    row(iconButton("theme", "Switch between light and dark", switchTheme), iconButton("leave", "Sign out", leave)),
  );
  const store = button([mark, h("b", {}, app.store.name), icon("down")], switcher, "store", { title: "Switch store" });
  fill(
    document.body,
    h("nav", { className: "side", ariaLabel: "Console" }, store, [...links.values()], view(pinned), foot),
    h(
      "main",
      {},
      h("div", { className: "bar top" }, title, row(view(releasesNote), view(publishing), live, publish)),
      content,
    ),
    h("div", { className: "toasts", role: "status" }),
  );
  return {
    show(name, element) {
      for (const [each, anchor] of links) anchor.ariaCurrent = each === name ? "page" : null;
      document.title = `${(title.textContent = SCREENS[name].label)} · ${app.store.name}`;
      fill(content, element);
      title.focus();
    },
  };
}
