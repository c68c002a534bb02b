// Roles and rights, in words.

import type { Shape } from "../client/http";
import type { Right } from "../client/store";

export type Role = Shape<"SignedInStore">["role"];

/** From the least to the most. */
export const ROLES: Role[] = ["viewer", "editor", "designer", "owner"];

export const ROLE_MAY: Record<Role, string> = {
  viewer: "Look at content, templates and history",
  editor: "Change pages, products and files",
  designer: "Change content, templates, styles and scripts",
  owner: "Everything, including orders and who else has access",
};

const ABILITIES: Record<Right, string> = {
  "store.read": "read",
  "content.write": "edit content",
  "files.write": "change files",
  "schemas.write": "change fields",
  "templates.write": "change templates",
  "styles.write": "change the design",
  "scripts.write": "write scripts",
  "settings.write": "change settings",
  "brief.write": "keep notes in the brief",
  "reports.read": "see totals",
  "members.manage": "manage members",
  "ai.chat": "chat",
  "ai.tools.write": "let an assistant write",
  publish: "publish",
};

export function rightsInWords(rights: readonly string[]) {
  const abilities = Object.entries(ABILITIES).filter(([right]) => rights.includes(right));
  if (abilities.length === Object.keys(ABILITIES).length) return "May do everything";
  return abilities.length
    ? `May ${new Intl.ListFormat("en").format(abilities.map(([, words]) => words))}`
    : "May do nothing";
}
