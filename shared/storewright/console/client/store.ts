// The signed-in person and the open store. `openStore` fills them in before any screen is drawn.

import { signal } from "@preact/signals";
import { HERE, type Shape } from "./http";

export const session = signal<Shape<"SignedIn">>({ token: "", subject: "", operator: false, stores: [] });
export const store = signal<Shape<"SignedInStore">>({
  storeId: "",
  name: "",
  token: "",
  role: "viewer",
  capabilities: [],
});
/** The first is the default. */
export const locales = signal<[string, ...string[]]>(["en"]);
/** Undefined if the store names none, or one that this browser does not know. */
export const timeZone = signal<string | undefined>(undefined);
export const addresses = { agent: HERE, uploads: HERE, mcp: HERE, files: "" };

export type Right = Shape<"SignedInStore">["capabilities"][number];

export const can = (right: Right) => store.value.capabilities.includes(right);

/** A key in this browser's storage that is this person's, in this store. */
export const storageKey = (name: string) => `storewright.${store.value.storeId}.${session.value.subject}.${name}`;

/** Where the console can load a site's `/files/…` from. Undefined for any other address. */
export const fileUrl = (src: string) =>
  /^\/files\/(?!.*\.\.)/.test(src) ? addresses.files + src.slice("/files/".length) : undefined;
