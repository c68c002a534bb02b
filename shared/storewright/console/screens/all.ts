// The screens, in the menu's order. Each one's code loads when it is first opened.

import type { ComponentType } from "preact";
import { can, type Right } from "../client/store";
import type { IconName } from "../ui/icon";
import { lazy } from "../ui/loaded";
import type { ScreenProps } from "./props";

type View = ComponentType<ScreenProps>;

export interface Screen {
  name: IconName;
  label: string;
  View: View;
  right?: Right;
}

function screen(name: IconName, label: string, load: () => Promise<View>, right?: Right): Screen {
  return { name, label, View: lazy(load), right };
}

const SCREENS: [Screen, ...Screen[]] = [
  screen("overview", "Overview", async () => (await import("./overview/overview")).Overview),
  screen("chat", "Chat", async () => (await import("./assistant/assistant")).Assistant),
  screen("site", "Site", async () => (await import("./site/site")).Site),
  screen("content", "Content", async () => (await import("./content/content")).Content),
  screen("files", "Files", async () => (await import("./files/files")).Files),
  screen("orders", "Orders", async () => (await import("./orders/orders")).Orders, "settings.write"),
  screen(
    "forms",
    "Form entries",
    async () => (await import("./form-entries/form-entries")).FormEntries,
    "settings.write",
  ),
  screen("design", "Design", async () => (await import("./design/design")).Design, "styles.write"),
  screen("schemas", "Schemas", async () => (await import("./schemas/schemas")).Schemas, "schemas.write"),
  screen("elements", "Elements", async () => (await import("./elements/elements")).Elements, "templates.write"),
  screen("emails", "Mail templates", async () => (await import("./emails/emails")).Emails, "templates.write"),
  screen("releases", "Releases", async () => (await import("./releases/releases")).Releases),
  screen("history", "History", async () => (await import("./history/history")).History),
  screen("deleted", "Deleted", async () => (await import("./deleted/deleted")).Deleted, "settings.write"),
  screen("settings", "Settings", async () => (await import("./settings/settings")).Settings),
];

export const allowedScreens = () => SCREENS.filter(({ right }) => !right || can(right));

export const screenNamed = (name: string) => allowedScreens().find((each) => each.name === name) ?? SCREENS[0];
