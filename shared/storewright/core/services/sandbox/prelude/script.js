// Loads a script's module and gives it the store.

Object.assign(globalThis, { URL, URLSearchParams, TextEncoder, TextDecoder });
globalThis.structuredClone = (value) => parse(stringify(value));
delete globalThis.setTimeout;
delete globalThis.clearTimeout;

// The calls that have no answer yet, by number. Only the oldest is with the host, so they run in order.
const calls = new Map();
let answered = 0;
// For each open listing, its page's documents by path, so that a write can outdate one.
const openPages = new Set();

// JSON would turn these into null, and save a price that is none.
function finite(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`"${key}" is ${value}.`);
  return value;
}

// 127.46 + 1 is 128.45999999999998, which nobody means to save and no filter finds.
function tidy(key, value) {
  if (typeof finite(key, value) !== "number" || Number.isInteger(value)) return value;
  const short = Number(value.toPrecision(12));
  return Math.abs(short - value) <= 4 * Number.EPSILON * Math.abs(value) ? short : value;
}

// JSON would drop such a filter, and the listing would have every document.
function defined(key, value) {
  if (value === undefined && !LIST_OPTIONS.includes(key)) throw new TypeError(`"${key}" is undefined.`);
  return finite(key, value);
}

const LIST_OPTIONS = ["where", "orderBy", "fields", "limit"];
const REPLACERS = { update: tidy, list: defined };

function request(operation, args, stack = new Error().stack) {
  return new Promise((resolve, reject) => {
    let message;
    try {
      message = stringify(["call", operation, args, stack], REPLACERS[operation] ?? finite);
    } catch (error) {
      tell("failed", "exception", shown(error), stack);
    }
    calls.set(++lastCall, { message, stack, resolve, reject });
    if (calls.size === 1) host(message);
  });
}

function answer({ value, error, outdated = [] }) {
  const { stack, resolve, reject } = calls.get(++answered);
  calls.delete(answered);
  for (const page of openPages) for (const path of outdated) page.has(path) && page.set(path, null);
  if (calls.size) host(calls.get(answered + 1).message);
  if (error) reject(Object.assign(new Error(error.message), { code: error.error, stack }));
  else resolve(value);
}

async function* listed(path, options, stack) {
  const page = new Map();
  openPages.add(page);
  try {
    let { listing, documents, next } = await request("list", { ...options, path }, stack);
    while (true) {
      page.clear();
      for (const document of documents) page.set(document.path, document);
      for (const { path } of documents) {
        const document = page.get(path) ?? (await request("again", { listing, path }, stack));
        page.delete(path);
        if (document) yield document;
      }
      if (!next) return;
      ({ documents, next } = await request("more", { listing, after: next }, stack));
    }
  } finally {
    openPages.delete(page);
  }
}

const store = Object.freeze({
  read: (path) => request("read", { path }),
  update: (path, values) => request("update", { path, values }),
  unset: (path, keys) => request("unset", { path, keys }),
  remove: (path) => request("remove", { path }),
  list(path, options) {
    const documents = listed(path, options, new Error().stack);
    documents[Symbol.iterator] = () => {
      throw new TypeError("Write: for await (const { path, values } of store.list(…)).");
    };
    return documents;
  },
});

async function start({ input }) {
  const { default: script } = await import("service.js");
  if (typeof script !== "function") {
    return fail("There is no function to run. Write: export default async function (store, input) { … }");
  }
  const result = await script(store, input);
  // What waits for such a call could fail unseen, with half of the work staged.
  for (const { stack } of calls.values()) {
    return tell("failed", "exception", "This call was unfinished when the script ended. Await it.", stack);
  }
  tell("done", stringify(result, plain) ?? "null");
}

const plain = (_, item) => (item instanceof Map ? Object.fromEntries(item) : item instanceof Set ? [...item] : item);

function receive(text) {
  const event = parse(text);
  if ("input" in event) start(event).catch(fail);
  else answer(event);
}
