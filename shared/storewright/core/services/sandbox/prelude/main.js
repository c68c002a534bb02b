// Loads the service's module and gives it the request.

Object.assign(globalThis, { Headers, Request, Response, URL, URLSearchParams, TextEncoder, TextDecoder });
Object.assign(globalThis, { fetch, crypto, self: globalThis });

// With no request, it only shows that the module loads and has a handler.
async function start({ request: incoming, env, bindings }) {
  const { default: handler } = await import("service.js");
  if (typeof handler?.fetch !== "function") {
    return fail("There is no handler. Write: export default { async fetch(request, env) { … } }", "no_handler");
  }
  if (!incoming) return tell("done", {});
  for (const operation of bindings) {
    const [binding, method] = operation.split(".");
    env[binding] ??= {};
    env[binding][method] = (...args) => ask(operation, ...args);
  }
  const { url, method, headers, body, route, params } = incoming;
  const request = new Request(url, { method, headers, body: body ? Uint8Array.fromBase64(body) : null });
  const response = await handler.fetch(Object.assign(request, { route, params }), env);
  if (!(response instanceof Response)) return fail("The handler must return a Response.", "no_response");
  tell("done", { status: response.status, headers: [...response.headers], body: bodyOf(response) });
}

function receive(events) {
  for (const event of parse(events)) "id" in event ? settle(event) : start(event).catch(fail);
}
