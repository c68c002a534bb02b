// The connection to Stripe. The live site and the working copy each have their own.

import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { useQuery } from "../../../live/query";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Copyable, Field, textOf } from "../../../ui/form";
import { Badge } from "../../../ui/layout";
import { when } from "../../../ui/time";
import { Rows } from "../parts/rows";

const PLACES = { prod: "the live site", demo: "the working copy" };
type Env = keyof typeof PLACES;
type Connection = Shape<"StripeConnection">;
export type Connections = Record<Env, Connection>;

async function load(): Promise<Connections> {
  const readIn = (env: Env) => core("/project/payments/stripe/read", { env });
  const [prod, demo] = await Promise.all([readIn("prod"), readIn("demo")]);
  return { prod, demo };
}

export const useStripe = () => useQuery("stripe", load, ["settings"]);

const Secret = ({ label, name, hint }: { label: string; name: string; hint: string }) => (
  <Field label={label} hint={hint}>
    <input type="password" name={name} required maxLength={500} autocomplete="off" />
  </Field>
);

const connect = (env: Env, { webhookUrl, events }: Connection) =>
  ask({
    title: `Connect Stripe to ${PLACES[env]}`,
    verb: "Connect",
    body: (
      <ol class="settings-steps">
        <li>
          <div class="stack">
            <p>In Stripe's dashboard, add a webhook with snapshot payloads, for this address and these events.</p>
            {webhookUrl ? (
              <Copyable label="The webhook's address" value={webhookUrl} />
            ) : (
              <p class="notice">The site has no address yet. Give it a domain first.</p>
            )}
            <pre tabIndex={0}>{events.join("\n")}</pre>
          </div>
        </li>
        <li>
          <div class="stack">
            <p>Paste its two secrets. Nobody sees them again.</p>
            <Secret
              label="Secret key"
              name="secretKey"
              hint={env === "demo" ? "A test key, which starts with sk_test_." : "It starts with sk_ or rk_."}
            />
            <Secret label="The webhook's signing secret" name="webhookSecret" hint="It starts with whsec_." />
          </div>
        </li>
      </ol>
    ),
    onSubmit: (fields) =>
      write("/project/payments/stripe/connect", {
        env,
        secretKey: textOf(fields, "secretKey"),
        webhookSecret: textOf(fields, "webhookSecret"),
      }),
  });

const disconnect = (env: Env, { inUse }: Connection) =>
  ask({
    title: `Disconnect Stripe from ${PLACES[env]}?`,
    verb: "Disconnect",
    isDangerous: true,
    body: (
      <p>
        {inUse && "Buyers there pay through Stripe, and at once no longer can. "}
        Its secrets are forgotten, so refunds cannot be sent from here until you connect it again.
      </p>
    ),
    onSubmit: () => write("/project/payments/stripe/disconnect", { env }),
  });

function rowOf(env: Env, connection: Connection) {
  const { connected, mode, at } = connection;
  const verb = connected ? "Replace the keys" : "Connect";
  const unconnected = env === "demo" ? "Not connected. It takes test keys, for trying a purchase." : "Not connected";
  return {
    key: env,
    title: env === "prod" ? "Live site" : "Working copy",
    detail: connected ? at && `Connected on ${when(at)}` : unconnected,
    extra: (
      <>
        {connected && (
          <Badge tone={mode === "live" ? "good" : "notice"}>
            {mode === "live" ? "Real payments" : "Test payments"}
          </Badge>
        )}
        <Button class="small" aria-label={`${verb}: ${PLACES[env]}`} onClick={() => connect(env, connection)}>
          {verb}
        </Button>
        {connected && (
          <Button class="small" aria-label={`Disconnect: ${PLACES[env]}`} onClick={() => disconnect(env, connection)}>
            Disconnect
          </Button>
        )}
      </>
    ),
  };
}

export const StripeConnections = ({ prod, demo }: Connections) => (
  <Rows label="Connections to Stripe" rows={[rowOf("prod", prod), rowOf("demo", demo)]} />
);
