// The tabs of Settings, in the menu's order. Each one's code loads when it is first opened.

import type { ComponentType } from "preact";
import type { Right } from "../../client/store";
import { lazy } from "../../ui/loaded";
import type { ScreenProps } from "../props";

type View = ComponentType<ScreenProps>;

export interface Tab {
  name: string;
  label: string;
  right: Right;
  /** It is placed in a column of cards. Its `parts` are what follows its name in the address. */
  View: View;
}

const tab = (name: string, label: string, right: Right, load: () => Promise<View>): Tab => ({
  name,
  label,
  right,
  View: lazy(load),
});

export const GROUPS: Record<string, Tab[]> = {
  Site: [
    tab("general", "General", "templates.write", async () => (await import("./site/general")).General),
    tab("menu", "Menu", "templates.write", async () => (await import("./site/menu")).SiteMenu),
    tab("languages", "Languages", "settings.write", async () => (await import("./site/languages")).Languages),
    tab("domains", "Domains", "settings.write", async () => (await import("./site/domains")).Domains),
    tab("redirects", "Redirects", "content.write", async () => (await import("./site/redirects")).Redirects),
    tab("brief", "Brief", "store.read", async () => (await import("./site/brief")).Brief),
  ],
  Shop: [
    tab("shop", "Currency and tax", "settings.write", async () => (await import("./shop/shop")).Shop),
    tab("shipping", "Shipping", "settings.write", async () => (await import("./shop/shipping")).Shipping),
    tab("discounts", "Discounts", "settings.write", async () => (await import("./shop/discounts")).Discounts),
    tab("payment", "Payment", "settings.write", async () => (await import("./shop/payment")).Payment),
  ],
  Content: [
    tab("collections", "Collections", "schemas.write", async () => (await import("./collection-settings")).Collections),
    tab("import", "Import", "content.write", async () => (await import("./import/import")).Import),
  ],
  Access: [
    tab("members", "Members", "members.manage", async () => (await import("./access/members")).Members),
    tab("tokens", "Connections", "store.read", async () => (await import("./access/connections")).Connections),
    tab("keys", "Model keys", "ai.chat", async () => (await import("./access/model-keys")).ModelKeys),
    tab("secrets", "Service secrets", "scripts.write", async () => (await import("./access/secrets")).Secrets),
    tab("usage", "Usage", "store.read", async () => (await import("./access/usage")).Usage),
  ],
};
