// Requests about the open store.

import { announce } from "../live/changes";
import {
  type AnswerOf,
  type BodyOf,
  HERE,
  isRefusal,
  type Method,
  type PathOf,
  Refusal,
  type Sending,
  send,
  sendJson,
  type Values,
} from "./http";
import { addresses, session, store } from "./store";

type Post = PathOf<"post">;
type WithoutStore<Body> = { [Key in keyof Body as Exclude<Key, "storeId">]: Body[Key] } & { storeId?: string };
export type CoreBody<P extends Post> = WithoutStore<BodyOf<P>>;

const token = () => store.value.token || session.value.token;

export const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(0, 20)}`;

/** Calls a route of the admin function. */
export function core<P extends Post>(path: P, body: CoreBody<P>, options: Sending = {}) {
  const whole = { storeId: store.value.storeId || undefined, ...body };
  return sendJson<AnswerOf<P>>("post", HERE + path, { ...options, body: whole, token: token() });
}

/** Calls a route that changes the store, and has this tab's views load again. */
export async function write<P extends Post>(path: P, body: CoreBody<P>, options?: Sending) {
  try {
    return await core(path, body, options);
  } finally {
    // A write whose answer was lost may still have happened.
    announce();
  }
}

/** Gives a tool's result if it is ok. The description of the API does not say what each tool adds to it. */
export async function tool<Result = Values>(
  name: string,
  args: Values = {},
  options: CoreBody<"/admin/tools/{name}"> = {},
) {
  const path = `/admin/tools/${name}` as "/admin/tools/{name}";
  const result = await core(path, { args, via: "console", ...options });
  if (!result.ok) throw new Refusal(result);
  if (result.changeId) announce();
  return result as Result;
}

export const uploads = <P extends Post & `/admin/upload/${string}`>(path: P, body: BodyOf<P>) =>
  sendJson<AnswerOf<P>>("post", addresses.uploads + path, { body, token: token() });

interface AgentRequest<Body> extends Sending {
  /** For the `{names}` in the path. */
  params?: Record<string, string | number>;
  query?: Record<string, string | number | null | undefined>;
  body?: Body;
}

function agentUrl(path: string, { params = {}, query = {} }: AgentRequest<unknown>) {
  const filled = path.replace(/{(\w+)}/g, (_, name: string) => encodeURIComponent(params[name] ?? ""));
  const search = new URLSearchParams({ storeId: store.value.storeId });
  for (const [name, value] of Object.entries(query)) if (value != null) search.set(name, String(value));
  return `${addresses.agent}${filled}?${search}`;
}

/** Calls the agent function. */
export function agent<M extends Method, P extends PathOf<M>>(
  method: M,
  path: P,
  given: AgentRequest<BodyOf<P, M>> = {},
) {
  return sendJson<AnswerOf<P, M>>(method, agentUrl(path, given), { ...given, token: token() });
}

/** Calls the agent function for a stream or a file. */
export function agentResponse<M extends Method, P extends PathOf<M>>(
  method: M,
  path: P,
  given: AgentRequest<BodyOf<P, M>> = {},
) {
  return send(method, agentUrl(path, given), { ...given, token: token() });
}

/** Gives a document's values, or null if there is none. */
export async function read<Shown = Values>(path: string): Promise<Shown | null> {
  try {
    return (await core("/admin/read", { path })).values as Shown;
  } catch (error) {
    if (isRefusal(error, "not_found")) return null;
    throw error;
  }
}
