// URL and URLSearchParams. Where a request may go is decided outside the sandbox, never by these.

const LIST = Symbol();
const CHANGED = Symbol();

// What URLSearchParams and Headers have in common.
class Pairs {
  constructor(init) {
    this[LIST] = [];
    for (const pair of init?.[Symbol.iterator] ? init : Object.entries(init ?? {})) this.append(...pair);
  }

  *keys() {
    for (const [name] of this) yield name;
  }

  *values() {
    for (const [, value] of this) yield value;
  }

  entries() {
    return this[Symbol.iterator]();
  }

  has(name) {
    return this.get(name) !== null;
  }

  forEach(callback, self) {
    for (const [name, value] of this) callback.call(self, value, name, this);
  }
}

const byName = ([a], [b]) => (a < b ? -1 : a > b ? 1 : 0);
const percent = (text) => utf8(text).toHex().toUpperCase().replace(/../g, "%$&");
const formEncoded = (text) => text.replace(/[^\w*. -]+/g, percent).replaceAll(" ", "+");
const formDecoded = (text) =>
  text
    .replaceAll("+", " ")
    .replace(/(?:%[\da-f]{2})+/gi, (run) => fromUtf8(Uint8Array.fromHex(run.replaceAll("%", ""))));

function formPairs(text) {
  const fields = text.replace(/^\?/, "").split("&").filter(Boolean);
  return fields.map((field) => /^([^=]*)=?(.*)$/s.exec(field).slice(1).map(formDecoded));
}

class URLSearchParams extends Pairs {
  constructor(init = "") {
    super(typeof init === "object" ? init : formPairs(String(init)));
  }

  get size() {
    return this[LIST].length;
  }

  append(name, value) {
    this[LIST].push([String(name), String(value)]);
    this[CHANGED]?.();
  }

  getAll(name) {
    return this[LIST].filter(([key]) => key === String(name)).map(([, value]) => value);
  }

  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  set(name, value) {
    const first = this[LIST].findIndex(([key]) => key === String(name));
    this.delete(name);
    this[LIST].splice(first < 0 ? this.size : first, 0, [String(name), String(value)]);
    this[CHANGED]?.();
  }

  delete(name) {
    this[LIST] = this[LIST].filter(([key]) => key !== String(name));
    this[CHANGED]?.();
  }

  sort() {
    this[LIST].sort(byName);
    this[CHANGED]?.();
  }

  *[Symbol.iterator]() {
    for (const pair of this[LIST]) yield [...pair];
  }

  toString() {
    return this[LIST].map((pair) => pair.map(formEncoded).join("=")).join("&");
  }
}

const DEFAULT_PORTS = { "http:": "80", "https:": "443" };
const URL_PARTS = /^([a-z][a-z\d+.-]*:)?([^?#]*)(\?[^#]*)?(#.*)?$/is;
const AUTHORITY = /^\/*(?:([^/:]*)(?::([^/]*))?@)?(\[[\da-f:.]+\]|[^/:@\s<>[\]^|%]+)(?::(\d*))?(\/.*)?$/is;

function normalPath(path) {
  const kept = [];
  const segments = path.replace(/^\//, "").split("/");
  segments.forEach((segment, index) => {
    const dots = segment.replace(/%2e/gi, ".");
    if (dots === "..") kept.pop();
    if (dots !== "." && dots !== "..") kept.push(segment);
    else if (index === segments.length - 1) kept.push("");
  });
  return `/${kept.join("/").replace(/(?:[^!-~]|["#<>?`{}])+/g, percent)}`;
}

// For http and https. Any other scheme is kept as it is written, with no host.
class URL {
  #path = "";
  #search = "";
  #hash = "";
  #params = new URLSearchParams();

  static canParse(text, base) {
    return URL.parse(text, base) !== null;
  }

  static parse(text, base) {
    try {
      return new URL(text, base);
    } catch {
      return null;
    }
  }

  constructor(text, base) {
    const invalid = () => new TypeError(`Invalid URL: ${String(text).slice(0, 200)}`);
    const from = base === undefined ? null : new URL(base);
    let [, scheme, rest, search, hash] = URL_PARTS.exec(
      String(text)
        .trim()
        .replace(/[\t\n\r]/g, ""),
    );
    this.protocol = scheme?.toLowerCase() ?? from?.protocol;
    this.username = this.password = this.hostname = this.port = "";
    if (Object.hasOwn(DEFAULT_PORTS, this.protocol)) {
      rest = rest.replaceAll("\\", "/");
      if (from?.protocol === this.protocol && !rest.startsWith("//")) {
        for (const part of ["username", "password", "hostname", "port"]) this[part] = from[part];
        if (!rest) search ??= from.search;
        this.pathname = rest[0] === "/" ? rest : rest ? from.pathname.replace(/[^/]*$/, "") + rest : from.pathname;
      } else {
        const [, username = "", password = "", hostname, port, path = ""] = AUTHORITY.exec(rest) ?? [];
        if (!hostname || port > 65535) throw invalid();
        Object.assign(this, { username, password, hostname: hostname.toLowerCase(), pathname: path });
        if (port && String(+port) !== DEFAULT_PORTS[this.protocol]) this.port = String(+port);
      }
    } else if (scheme) this.#path = rest;
    else throw invalid();
    this.search = search ?? "";
    this.hash = hash ?? "";
    this.#params[CHANGED] = () => (this.#search = this.#params.size ? `?${this.#params}` : "");
  }

  get pathname() {
    return this.#path;
  }

  set pathname(path) {
    this.#path = normalPath(String(path));
  }

  get search() {
    return this.#search;
  }

  set search(text) {
    const query = String(text)
      .replace(/^\?/, "")
      .replace(/(?:[^!-~]|["#<>'])+/g, percent);
    this.#search = query && `?${query}`;
    this.#params[LIST] = formPairs(this.#search);
  }

  get hash() {
    return this.#hash;
  }

  set hash(text) {
    const fragment = String(text)
      .replace(/^#/, "")
      .replace(/(?:[^!-~]|["<>`])+/g, percent);
    this.#hash = fragment && `#${fragment}`;
  }

  get searchParams() {
    return this.#params;
  }

  get host() {
    return this.hostname + (this.port && `:${this.port}`);
  }

  get origin() {
    return this.hostname ? `${this.protocol}//${this.host}` : "null";
  }

  get href() {
    const user = this.username + (this.password && `:${this.password}`);
    const authority = this.hostname && `//${user && `${user}@`}${this.host}`;
    return this.protocol + authority + this.#path + this.#search + this.#hash;
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}
