import { settings } from "../settings/settings.js";
import { assistant } from "./assistant.js";
import { content } from "./content.js";
import { deleted } from "./deleted.js";
import { design } from "./design.js";
import { elements, emails, schemas } from "./editors.js";
import { files } from "./files.js";
import { formEntries } from "./form-entries.js";
import { changeHistory } from "./history.js";
import { orders } from "./orders.js";
import { overview } from "./overview.js";
import { releases } from "./releases.js";
import { site } from "./site.js";

/**
 * In the menu's order. `open(parts)` gives an element, or `{element, show(parts)}`.
 * @type {Record<string, {label: string, right?: string, open: (parts: string[]) => any}>}
 */
export const SCREENS = {
  overview: { label: "Overview", open: overview },
  chat: { label: "Chat", open: assistant },
  site: { label: "Site", open: site },
  content: { label: "Content", open: content },
  files: { label: "Files", open: files },
  forms: { label: "Form entries", right: "settings.write", open: formEntries },
  orders: { label: "Orders", right: "settings.write", open: orders },
  design: { label: "Design", right: "styles.write", open: design },
  schemas: { label: "Schemas", right: "schemas.write", open: schemas },
  elements: { label: "Elements", right: "templates.write", open: elements },
  emails: { label: "Mail templates", right: "templates.write", open: emails },
  releases: { label: "Releases", open: releases },
  history: { label: "History", open: changeHistory },
  deleted: { label: "Deleted", right: "settings.write", open: deleted },
  settings: { label: "Settings", open: settings },
};
