// Headers, Request, Response and fetch. A body is whole, never a stream, and can be read again.

const BYTES = Symbol();
const FORM = "application/x-www-form-urlencoded";
const REDIRECTS = [301, 302, 303, 307, 308];

class Headers extends Pairs {
  append(name, value) {
    [name, value] = [String(name).toLowerCase(), String(value).trim()];
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError(`"${name}" cannot be a header's name.`);
    if (/[^\t -~\x80-\xff]/.test(value)) {
      throw new TypeError(`The header "${name}" holds a line break, or a character beyond Latin-1.`);
    }
    this[LIST].push([name, value]);
  }

  get(name) {
    const found = this[LIST].filter(([key]) => key === String(name).toLowerCase());
    return found.length ? found.map(([, value]) => value).join(", ") : null;
  }

  getSetCookie() {
    return this[LIST].filter(([name]) => name === "set-cookie").map(([, value]) => value);
  }

  set(name, value) {
    this.delete(name);
    this.append(name, value);
  }

  delete(name) {
    this[LIST] = this[LIST].filter(([key]) => key !== String(name).toLowerCase());
  }

  *[Symbol.iterator]() {
    for (const name of new Set(this[LIST].toSorted(byName).map(([key]) => key))) {
      for (const value of name === "set-cookie" ? this.getSetCookie() : [this.get(name)]) yield [name, value];
    }
  }
}

class Body {
  constructor(body, headers) {
    this.headers = new Headers(headers);
    if (body == null) this[BYTES] = null;
    else if (isBinary(body)) this[BYTES] = bytesOf(body).slice();
    else if (Object.getPrototypeOf(body) === Object.prototype) {
      throw new TypeError("A body is text or bytes. Use JSON.stringify(value) or Response.json(value).");
    } else {
      this[BYTES] = utf8(String(body));
      const type = body instanceof URLSearchParams ? FORM : "text/plain";
      if (!this.headers.has("content-type")) this.headers.set("content-type", `${type};charset=UTF-8`);
    }
  }

  // Enough to pass on: new Response(upstream.body, upstream).
  get body() {
    return this[BYTES];
  }

  async bytes() {
    return this[BYTES]?.slice() ?? new Uint8Array();
  }

  async arrayBuffer() {
    return (await this.bytes()).buffer;
  }

  async text() {
    return new TextDecoder().decode(this[BYTES] ?? undefined);
  }

  async json() {
    return parse(await this.text());
  }

  async formData() {
    if (!this.headers.get("content-type")?.toLowerCase().startsWith(FORM)) {
      throw new TypeError(`formData() reads ${FORM} only.`);
    }
    return new URLSearchParams(await this.text());
  }
}

class Request extends Body {
  constructor(input, init = {}) {
    const from = input instanceof Request ? input : { url: new URL(input).href };
    super(init.body ?? from.body, init.headers ?? from.headers);
    this.url = from.url;
    this.method = String(init.method ?? from.method ?? "GET").toUpperCase();
    this.redirect = init.redirect ?? from.redirect ?? "follow";
    if (this.body && ["GET", "HEAD"].includes(this.method)) {
      throw new TypeError(`A ${this.method} request cannot have a body.`);
    }
  }

  clone() {
    return Object.assign(new Request(this), { route: this.route, params: this.params });
  }
}

class Response extends Body {
  static json(value, init = {}) {
    const headers = new Headers(init.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(stringify(value), { ...init, headers });
  }

  static redirect(url, status = 302) {
    if (!REDIRECTS.includes(status)) throw new RangeError(`${status} is not a redirect's status.`);
    const location = String(url).replace(/[^!-~]+/g, percent);
    return new Response(null, { status, headers: { location } });
  }

  constructor(body, { status = 200, statusText = "", headers } = {}) {
    super(body, headers);
    if (!Number.isInteger(status) || status < 200 || status > 599) {
      throw new RangeError(`A status is a whole number from 200 to 599, not ${status}.`);
    }
    Object.assign(this, { status, statusText, url: "", redirected: false });
  }

  get ok() {
    return this.status < 300;
  }

  clone() {
    return Object.assign(new Response(this.body, this), { url: this.url, redirected: this.redirected });
  }
}

// The host refuses any body over 1 MiB. Encoding all of a far larger one would run out of memory first.
const bodyOf = (message) => message.body?.subarray(0, 2 ** 20 + 1).toBase64() ?? "";

// Each redirect is a call of its own, so that each is checked and counted like the first.
async function fetch(input, init) {
  const request = new Request(input, init);
  for (let redirected = false; ; redirected = true) {
    const { method, url, headers } = request;
    const answer = await ask("fetch", method, url, [...headers], bodyOf(request));
    const response = Object.assign(new Response(Uint8Array.fromBase64(answer.body), answer), { url, redirected });
    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    if (!location || request.redirect === "manual") return response;
    if (request.redirect === "error") throw new TypeError("The request was redirected.");
    const next = new URL(location, url);
    request.url = next.href;
    if (next.origin !== new URL(url).origin) for (const name of ["authorization", "cookie"]) headers.delete(name);
    if (response.status === 303 ? method !== "HEAD" : response.status < 303 && method === "POST") {
      Object.assign(request, { method: "GET", [BYTES]: null });
      headers.delete("content-type");
    }
  }
}
