// The browser's side of signing in. A session's token stays in this origin's storage; there is no cookie.

import { type AnswerOf, type BodyOf, HERE, isRefusal, type PathOf, type Shape, sendJson } from "../client/http";
import { Problem, problemOf } from "../client/problems";

const TOKEN = "storewright.token";
// Changes with each sign-out. A tab notes the value that it signed in under, so it finds out even if it was asleep.
const SIGNED_OUT = "storewright.signedOut";
const ATTEMPT = "storewright.sso";
const ASKED_ON = "storewright.askedOn";

export type Session = Shape<"SignedIn">;

/** Calls the function that served this page. */
export const post = <P extends PathOf<"post">>(path: P, body: BodyOf<P>, token?: string) =>
  sendJson<AnswerOf<P>>("post", HERE + path, { body, token, keepalive: true });

/** The session that this page uses. Another tab may have replaced it in storage since. */
let current: string | null = null;

const lastSignOut = () => localStorage.getItem(SIGNED_OUT) ?? "";

function forget() {
  sessionStorage.removeItem(TOKEN);
  sessionStorage.removeItem(SIGNED_OUT);
}

async function begin(credential: string, storage: Storage) {
  const session = await post("/sign-in", { credential, session: true });
  forget();
  storage.setItem(TOKEN, session.token);
  sessionStorage.setItem(SIGNED_OUT, lastSignOut());
  current = session.token;
  return session;
}

/** Ends this tab's sessions on the server. What the person signed in with still works. */
async function end(...others: (string | null)[]) {
  const tokens = new Set([current, sessionStorage.getItem(TOKEN), ...others].filter((token) => token !== null));
  current = null;
  forget();
  await Promise.allSettled([...tokens].map((credential) => post("/sign-in/end", { credential })));
}

export async function signIn(credential: string, remember: boolean) {
  const session = await begin(credential, remember ? localStorage : sessionStorage);
  if (!remember) localStorage.removeItem(TOKEN);
  return session;
}

export async function resume() {
  if ((sessionStorage.getItem(SIGNED_OUT) ?? "") !== lastSignOut()) await end();
  const storage = sessionStorage.getItem(TOKEN) ? sessionStorage : localStorage;
  const credential = storage.getItem(TOKEN);
  if (!credential) return null;
  return begin(credential, storage).catch((error) => {
    // A server that did not answer has not signed anybody out.
    if (!isRefusal(error) || error.mayPass) throw error;
    storage.removeItem(TOKEN);
    return null;
  });
}

/** Signs out in every tab of this origin. */
export async function signOut() {
  const remembered = localStorage.getItem(TOKEN);
  localStorage.removeItem(TOKEN);
  localStorage.setItem(SIGNED_OUT, String(Date.now()));
  await end(remembered);
}

async function followSignOut() {
  if (!current || sessionStorage.getItem(SIGNED_OUT) === lastSignOut()) return;
  await end();
  location.reload();
}

addEventListener("storage", followSignOut);
// A page that comes back from the browser's history has missed those events.
addEventListener("pageshow", followSignOut);

export const loadOptions = () => sendJson<AnswerOf<"/sign-in/options", "get">>("get", `${HERE}/sign-in/options`);

export type Page = "console" | "consent";

export async function askForLink(email: string, page: Page) {
  await post("/sign-in/link", { email, page });
  // The link opens in another tab, which goes on from here.
  localStorage.setItem(`${ASKED_ON}.${page}`, location.href);
}

export function takeAskingPage(page: Page) {
  const address = localStorage.getItem(`${ASKED_ON}.${page}`);
  localStorage.removeItem(`${ASKED_ON}.${page}`);
  return address;
}

/** Leaves for the identity provider, which answers with an ID token and so needs no client secret. */
export function startSso({ endpoint, clientId }: Shape<"SingleSignOn">) {
  const attempt = { state: crypto.randomUUID(), nonce: crypto.randomUUID(), from: location.href };
  sessionStorage.setItem(ATTEMPT, JSON.stringify(attempt));
  const url = new URL(endpoint);
  const query = {
    client_id: clientId,
    redirect_uri: `${HERE}/sign-in`,
    response_type: "id_token",
    response_mode: "fragment",
    scope: "openid email",
    state: attempt.state,
    nonce: attempt.nonce,
  };
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  location.assign(url);
}

/** Takes the provider's answer. Returns the page to go back to, and what went wrong, if anything did. */
export async function finishSso(): Promise<{ from?: string; problem?: string }> {
  const answer = new URLSearchParams(location.hash.slice(1));
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? "{}");
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, "", location.pathname);
  try {
    if (answer.get("state") !== attempt.state) throw new Problem("This sign-in was not started in this tab.");
    const token = answer.get("id_token");
    if (!token) throw new Problem(answer.get("error_description") ?? "Your provider did not sign you in.");
    const claims = JSON.parse(atob((token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/")));
    if (claims.nonce !== attempt.nonce) throw new Problem("This answer belongs to another sign-in.");
    await signIn(token, false);
    return { from: attempt.from };
  } catch (error) {
    return { from: attempt.from, problem: problemOf(error) };
  }
}
