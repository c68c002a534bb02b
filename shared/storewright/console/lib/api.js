// Every request that the console makes, for the open store. All are public routes.

const BASE = new URL("../../", import.meta.url).href.slice(0, -1);

/** The signed-in person, the open store, and where the functions are. */
export const app = {
  /** @type {import("../sign-in/session.js").Session} */
  session: null,
  /** @type {import("../sign-in/session.js").Store} */
  store: null,
  urls: { agent: BASE, uploads: BASE, mcp: BASE },
  /** @type {string[]} */
  locales: [],
  filesUrl: "",
  /** @type {string | undefined} */
  timeZone: undefined,
};

export const can = (right) => app.store.capabilities.includes(right);

export const newId = (prefix) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(0, 20)}`;

const refusal = (answer, status) => Object.assign(new Error(answer.message), { code: answer.error, status });

/** The response, if it is a success. Otherwise it throws, with a `code` and a message for the person. */
export async function request(method, url, body, options = {}) {
  const headers = { Authorization: `Bearer ${(app.store ?? app.session).token}`, ...options.headers };
  const response = await fetch(url, { ...options, method, headers, body: body && JSON.stringify(body) }).catch(
    () => null,
  );
  if (response?.ok) return response;
  const offline = { error: "offline", message: "The server did not answer. Check your connection and try again." };
  throw refusal((await response?.json().catch(() => null)) ?? offline, response?.status);
}

const json = async (method, url, body) => (await request(method, url, body)).json();

export const core = (route, body = {}) => json("POST", BASE + route, { storeId: app.store?.storeId, ...body });

export const uploads = (step, body) => json("POST", `${app.urls.uploads}/admin/upload/${step}`, body);

export function agentUrl(path) {
  return `${app.urls.agent}${path}${path.includes("?") ? "&" : "?"}storeId=${app.store.storeId}`;
}

export const agent = (method, path, body) => json(method, agentUrl(path), body);

/** Tells every open view that the store has changed. `source` is the view that changed it, if one did. */
export const announce = (source = null) => dispatchEvent(new CustomEvent("sw-changed", { detail: source }));

/** A tool's result, if it is ok. */
export async function tool(name, args = {}, options = {}) {
  const result = await core(`/admin/tools/${name}`, { args, via: "console", ...options });
  if (!result.ok) throw refusal(result);
  if (result.changeId) announce();
  return result;
}

/** A document's values; null if there is none. */
export async function read(path) {
  try {
    return (await core("/admin/read", { path })).values;
  } catch (error) {
    if (error.code === "not_found") return null;
    throw error;
  }
}

/** For `paged`: loads a page of a route, whose rows are under `key`. */
export const pagesOf = (route, body, key) => async (cursor) => {
  const answer = await core(route, { ...body, cursor });
  return { rows: answer[key], cursor: answer.cursor, total: answer.total };
};

/** Every row under `key` of a route that answers in pages. */
export async function all(route, body, key = "documents") {
  const rows = [];
  let cursor;
  do {
    const page = await core(route, { ...body, cursor });
    rows.push(...page[key]);
    cursor = page.cursor;
  } while (cursor);
  return rows;
}

/** Each document of a folder, with its `id`. */
export async function folder(path, fields) {
  const documents = await all("/admin/list", { path, fields, limit: 200 });
  return documents.map((each) => ({ ...each, id: each.path.slice(path.length + 1) }));
}

/** Where the console can load a site's `/files/…` from. Null for any other address. */
export const fileUrl = (src) => (/^\/files\/(?!.*\.\.)/.test(src) ? app.filesUrl + src.slice("/files/".length) : null);

async function loadTimeZone() {
  const timeZone = (await read("setup/web"))?.timeZone || undefined;
  try {
    app.timeZone = timeZone && Intl.DateTimeFormat("en", { timeZone }) && timeZone;
  } catch {
    // This browser does not know the zone. Forms then name the one that they use instead.
    app.timeZone = undefined;
  }
}

// A form that saved itself is named as the source, and no form holds the zone.
addEventListener(
  "sw-changed",
  (/** @type {CustomEvent} */ event) => event.detail || !app.store || loadTimeZone().catch(() => {}),
);

export async function openStore(store) {
  app.store = store;
  const [{ urls }, root, files] = await Promise.all([
    json("GET", `${BASE}/config`),
    read(`store/${store.storeId}`),
    core("/project/canvas/files"),
    loadTimeZone(),
  ]);
  for (const name of Object.keys(app.urls))
    app.urls[name] = urls[name] && urls[name] !== urls.admin ? urls[name] : BASE;
  Object.assign(app, { locales: root.locales, filesUrl: BASE + files.path });
}
