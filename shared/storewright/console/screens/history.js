import { core } from "../lib/api.js";
import { STATES, changeDiff, standing, stateBadges, undoButton } from "../lib/changes.js";
import { goBackButton, waysBack } from "../lib/going-back.js";
import { publishButton } from "../lib/publish-change.js";
import { badge, counted, empty, field, fill, h, page, row, select, stack, when } from "../lib/ui.js";
import { paged, view } from "../lib/view.js";

const VIA = {
  agent: "the assistant",
  mcp: "MCP",
  console: "the console",
  api: "the API",
  cli: "the command line",
  link: "an upload link",
  purge: "a purge",
};

export const madeBy = ({ subject, via }) => `${subject}, through ${VIA[via] ?? via}`;

const actionsFor = (change) => [publishButton(change), undoButton(change), goBackButton(change)];

/** A card whose `content()` is drawn when it is first opened. */
function opening(title, detail, marks, content) {
  const summary = h(
    "summary",
    { className: "row spread" },
    h("span", {}, h("b", { dir: "auto" }, title), h("small", {}, detail)),
    marks,
  );
  const element = h("details", { className: "card" }, summary);
  element.addEventListener("toggle", () => element.append(content()), { once: true });
  return element;
}

function single(change) {
  const actions = row();
  const marks = standing(change, (now) => {
    fill(actions, actionsFor(now));
    return stateBadges(now);
  });
  return opening(change.title, `${madeBy(change)} · ${when(change.at)}`, marks, () =>
    stack(
      view(() => changeDiff(change.changeId), { live: false }),
      actions,
    ),
  );
}

function run(newest) {
  const { group } = newest;
  const detail = `${madeBy(newest)} · ${when(group.since)} to ${when(newest.at)}`;
  return opening(group.title, detail, row(badge(counted(group.count, "change"))), () =>
    view(() => listed({ group: group.id }), { live: false }),
  );
}

function listed(filters) {
  const load = async (cursor) => {
    const answer = await core("/project/changes/list", { ...filters, grouped: true, cursor, limit: 25 });
    return {
      rows: answer.changes.map((change) => (change.group ? run(change) : single(change))),
      cursor: answer.cursor,
    };
  };
  const none = () =>
    Object.values(filters).some(Boolean)
      ? empty("No changes match", "Try fewer filters.")
      : empty("No changes yet", "Every change appears here, with a way to undo it.");
  return paged(load, (rows) => (rows.length ? rows : none()));
}

/** Offers entries by their titles. A path can be typed too, as for one that is deleted. */
function entryFilter(choose) {
  const offers = h("datalist", { id: "history-entries" });
  const box = h("input", { type: "search", placeholder: "Any" });
  const paths = new Map();
  const isPath = (text) => /^\S+\/\S+$/.test(text);
  box.setAttribute("list", offers.id);
  box.addEventListener("change", () => isPath(box.value) && !paths.has(box.value) && choose(box.value));
  box.addEventListener("input", async () => {
    const query = box.value;
    choose(paths.get(query) ?? null);
    if (!query.trim() || paths.has(query)) return;
    const { results } = await core("/admin/search", { query }).catch(() => ({ results: [] }));
    if (box.value !== query) return;
    const names = results.map(({ title, path }) => {
      const name = title && (paths.get(title) ?? path) === path ? title : `${title} (${path})`;
      paths.set(name, path);
      return name;
    });
    fill(
      offers,
      names.map((value) => h("option", { value })),
    );
    if (paths.has(query)) choose(paths.get(query));
  });
  return [field("Entry", box), offers];
}

export function changeHistory() {
  const filters = { subject: null, via: null, path: null, state: null };
  const list = stack(view(() => listed(filters)));
  const choosing = (key) => (value) => {
    if (filters[key] === value) return;
    filters[key] = value;
    fill(
      list,
      view(() => listed({ ...filters })),
    );
  };
  const choice = (label, key, options) =>
    field(label, select([["", "Any"], ...options], { onchange: (event) => choosing(key)(event.target.value || null) }));
  const bar = async () => {
    const { subjects, vias } = await core("/project/changes/makers");
    return row(
      choice("Person", "subject", subjects),
      choice(
        "Through",
        "via",
        vias.map((via) => [via, VIA[via] ?? via]),
      ),
      entryFilter(choosing("path")),
      choice("State", "state", Object.entries(STATES)),
    );
  };
  return page(waysBack(madeBy), view(bar, { live: false }), list);
}
