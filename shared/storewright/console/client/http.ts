// One request to a function, typed by the OpenAPI description. The console uses public routes only.

import type { components, paths } from "./openapi";

/** A named shape of the API, such as `Shape<"ShownJob">`. */
export type Shape<Name extends keyof components["schemas"]> = components["schemas"][Name];
/** A store's own content. */
export type Values = Record<string, unknown>;

export type Method = "get" | "post" | "put" | "delete";
export type PathOf<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never;
}[keyof paths];

type AsJson<T> = { content: { "application/json": T } };
export type BodyOf<P extends keyof paths, M extends Method = "post"> = paths[P][M] extends {
  requestBody: AsJson<infer Body>;
}
  ? Body
  : never;
export type AnswerOf<P extends keyof paths, M extends Method = "post"> = paths[P][M] extends {
  responses: { 200: AsJson<infer Answer> } | { 201: AsJson<infer Answer> };
}
  ? Answer
  : never;

/** The address of the function that served this page, with no slash at its end. */
export const HERE = new URL(".", document.baseURI).href.slice(0, -1);

/** A request that failed. Its `message` may be meant for a program: show `problemOf(error)`. */
export class Refusal extends Error {
  /** The API's error code, or "offline". */
  readonly code: string;

  constructor(
    readonly details: Values,
    readonly status = 0,
  ) {
    super(String(details.message));
    this.code = String(details.error);
  }

  /** The same request may work later. */
  get mayPass(): boolean {
    return this.code === "offline" || this.code === "busy" || this.status >= 500 || this.status === 429;
  }
}

export const isRefusal = (error: unknown, code?: string): error is Refusal =>
  error instanceof Refusal && (code === undefined || error.code === code);

const OFFLINE = { error: "offline", message: "The server did not answer. Check your connection and try again." };

export interface Sending {
  body?: unknown;
  token?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  keepalive?: boolean;
}

/** Gives the response if it is a success, and otherwise throws a `Refusal`. */
export async function send(method: Method, url: string, { body, token, headers, ...options }: Sending = {}) {
  const response = await fetch(url, {
    ...options,
    method: method.toUpperCase(),
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    body: body === undefined ? undefined : JSON.stringify(body),
  }).catch(() => null);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => null);
  throw new Refusal(answer?.error ? answer : OFFLINE, response?.status);
}

export async function sendJson<Answer>(method: Method, url: string, sending?: Sending): Promise<Answer> {
  const response = await send(method, url, sending);
  return response.json().catch(() => {
    throw new Refusal(OFFLINE);
  });
}
