import { can } from "../lib/api.js";
import { h, menu, page, route } from "../lib/ui.js";
import { view } from "../lib/view.js";
import { members, tokens } from "./access.js";
import { brief } from "./brief.js";
import { keys, usage } from "./models.js";
import { domains, secrets } from "./site.js";
import { timeZone } from "./time-zone.js";

/** @type {Record<string, [string, string, (again: () => unknown) => Promise<unknown>]>} */
const TABS = {
  members: ["Members", "members.manage", members],
  domains: ["Domains", "settings.write", domains],
  time: ["Time zone", "settings.write", timeZone],
  brief: ["Brief", "store.read", brief],
  keys: ["Model keys", "ai.chat", keys],
  tokens: ["MCP and tokens", "store.read", tokens],
  secrets: ["Service secrets", "scripts.write", secrets],
  usage: ["Usage", "store.read", usage],
};

export function settings([wanted]) {
  const allowed = Object.keys(TABS).filter((name) => can(TABS[name][1]));
  const open = allowed.includes(wanted) ? wanted : allowed[0];
  const tabs = menu(
    allowed.map((name) => [TABS[name][0], route("settings", name)]),
    route("settings", open),
  );
  return page(h("div", { className: "tabs" }, tabs), view(TABS[open][2]));
}
