// The way out of the sandbox, and the console and timers that are built on it.

const { parse, stringify } = JSON;
const waiting = new Map();
let lastCall = 0;

const tell = (...message) => parse(host(stringify(message)));

function ask(operation, ...args) {
  // Made now, while the stack still holds the caller's line.
  const error = operation === "fetch" ? new TypeError() : new Error();
  return new Promise((resolve, reject) => {
    tell("ask", ++lastCall, operation, args);
    waiting.set(lastCall, { resolve, reject, error });
  });
}

function settle({ id, value, error: refusal }) {
  const { resolve, reject, error } = waiting.get(id);
  waiting.delete(id);
  if (refusal) reject(Object.assign(error, { message: refusal.message, code: refusal.error }));
  else resolve(value);
}

function shown(value) {
  try {
    if (typeof value !== "object" || value instanceof Error || value instanceof URL) return String(value);
    const listed = (item) => item instanceof Map || item instanceof Set || item instanceof Pairs;
    return stringify(value, (_, item) => (listed(item) ? [...item] : item));
  } catch {
    return "[an object that cannot be shown]";
  }
}

const fail = (error, code = "exception") => tell("failed", code, shown(error), String(error?.stack ?? ""));

let logHasRoom = true;
globalThis.console = {};
for (const level of ["log", "info", "debug", "warn", "error"]) {
  console[level] = (...values) => {
    logHasRoom &&= tell("log", level, values.map(shown).join(" ").slice(0, 2000));
  };
}

const timers = new Set();
let lastTimer = 0;
globalThis.clearTimeout = (timer) => void timers.delete(timer);
globalThis.setTimeout = (callback, milliseconds, ...args) => {
  const timer = ++lastTimer;
  timers.add(timer);
  ask("sleep", Number(milliseconds))
    .then(() => timers.delete(timer) && callback(...args))
    .catch(fail);
  return timer;
};
