// The browser's side of signing in. A session's token stays in this origin's storage; there is no cookie.

const BASE = new URL("../../", import.meta.url);
const TOKEN = "storewright.token";
// Changes with each sign-out. A tab notes the value that it signed in under, so it finds out even if it was asleep.
const SIGNED_OUT = "storewright.signedOut";
const ATTEMPT = "storewright.sso";

/**
 * @typedef {{storeId: string, name: string, role: string, capabilities: string[], token: string}} Store
 * @typedef {{token: string, subject: string, operator: boolean, stores: Store[], accessToken?: string}} Session
 */

/** Calls the function that served this page. A refusal throws, with its message and status. */
export async function ask(path, body, token) {
  const response = await fetch(new URL(path, BASE), {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    keepalive: true,
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const message = answer?.message ?? "The server did not answer. Check your connection and try again.";
  throw Object.assign(new Error(message), { status: response?.status });
}

/** The session that this page uses. Another tab may have replaced it in storage since. */
let current = null;

const lastSignOut = () => localStorage.getItem(SIGNED_OUT) ?? "";

function forget() {
  sessionStorage.removeItem(TOKEN);
  sessionStorage.removeItem(SIGNED_OUT);
}

async function begin(credential, storage) {
  const session = await ask("sign-in", { credential, session: true });
  forget();
  storage.setItem(TOKEN, session.token);
  sessionStorage.setItem(SIGNED_OUT, lastSignOut());
  current = session.token;
  return session;
}

/** Ends this tab's sessions on the server. What the person signed in with still works. */
async function end(...others) {
  const tokens = new Set([current, sessionStorage.getItem(TOKEN), ...others].filter(Boolean));
  current = null;
  forget();
  await Promise.allSettled([...tokens].map((credential) => ask("sign-in/end", { credential })));
}

/** @returns {Promise<Session>} */
export async function signIn(credential, remember) {
  const session = await begin(credential, remember ? localStorage : sessionStorage);
  if (!remember) localStorage.removeItem(TOKEN);
  return session;
}

/** @returns {Promise<Session | null>} */
export async function resume() {
  if ((sessionStorage.getItem(SIGNED_OUT) ?? "") !== lastSignOut()) await end();
  const storage = sessionStorage.getItem(TOKEN) ? sessionStorage : localStorage;
  const credential = storage.getItem(TOKEN);
  if (!credential) return null;
  return begin(credential, storage).catch((error) => {
    if ([401, 403].includes(error.status)) storage.removeItem(TOKEN);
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

/** Leaves for the identity provider, which answers with an ID token and so needs no client secret. */
export function startSso({ endpoint, clientId }) {
  const attempt = { state: crypto.randomUUID(), nonce: crypto.randomUUID(), from: location.href };
  sessionStorage.setItem(ATTEMPT, JSON.stringify(attempt));
  const url = new URL(endpoint);
  const query = {
    client_id: clientId,
    redirect_uri: new URL("sign-in", BASE).href,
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
export async function finishSso() {
  const answer = new URLSearchParams(location.hash.slice(1));
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? "{}");
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, "", location.pathname);
  try {
    if (answer.get("state") !== attempt.state) throw new Error("This sign-in was not started in this tab.");
    const token = answer.get("id_token");
    if (!token) throw new Error(answer.get("error_description") ?? "Your provider did not sign you in.");
    const claims = JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")));
    if (claims.nonce !== attempt.nonce) throw new Error("This answer belongs to another sign-in.");
    await signIn(token, false);
    return { from: attempt.from };
  } catch (error) {
    return { from: attempt.from, problem: error.message };
  }
}
