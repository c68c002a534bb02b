// Where the person is, as the address says it: #/{store}/{screen}/{parts…}?{query}

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { locales, store } from "../client/store";

export interface Place {
  storeId: string;
  screen: string;
  parts: string[];
  query: Record<string, string>;
}

function decoded(part: string) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function placeOf(hash: string): Place {
  const [path = "", search] = hash.split("?");
  const [, storeId = "", screen = "", ...parts] = path.split("/").map(decoded);
  return { storeId, screen, parts, query: Object.fromEntries(new URLSearchParams(search)) };
}

export const place = signal(placeOf(location.hash));

/** The address of a screen in the open store. */
export const route = (...parts: string[]) => `#/${[store.value.storeId, ...parts].map(encodeURIComponent).join("/")}`;

/** Leaves out what is empty. */
export function withQuery(address: string, query: Record<string, string | undefined>) {
  const given = Object.entries(query).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return address.split("?")[0] + (given.length ? `?${new URLSearchParams(given)}` : "");
}

/** The screen on which a document is edited, if it has one. */
export function routeTo(path: string): string | undefined {
  const [first = "", second = "", ...rest] = path.split("/");
  const name = [second, ...rest].join("/");
  if (locales.value.includes(first)) return route("content", second, first, ...rest);
  if (first === "schemas" || first === "elements") return route(first, name);
  if (first === "templates" && second === "store") return route("emails", rest.join("/"));
  if (first === "templates") return route("site", "template", name);
  if (first === "files") return withQuery(route("files"), { open: name });
  if (path === "setup/design") return route("design");
  if (path === "setup/commerce") return route("settings", "shop");
  if (path === "setup/brief") return route("settings", "brief");
  if (path === "setup/data") return route("settings", "collections");
  if (first === "redirects" || first === "slugs") return route("settings", "redirects");
  return first === "setup" || first === "store" ? route("settings", "general") : undefined;
}

export function go(address: string, { replace = false } = {}) {
  if (replace) history.replaceState(history.state, "", address);
  else if (address !== location.hash) history.pushState(null, "", address);
  place.value = placeOf(address);
}

/** Changes the address's query in place, so that Back and a reload return to it. */
export const setQuery = (changes: Record<string, string | undefined>) =>
  go(withQuery(location.hash, { ...place.value.query, ...changes }), { replace: true });

addEventListener("hashchange", () => {
  place.value = placeOf(location.hash);
});

/** Names the browser's tab after what is open in it. */
export function useTitle(title: string | undefined) {
  useEffect(() => {
    if (!title) return;
    const before = document.title;
    const own = `${title} · ${store.value.name}`;
    document.title = own;
    return () => {
      if (document.title === own) document.title = before;
    };
  }, [title]);
}
