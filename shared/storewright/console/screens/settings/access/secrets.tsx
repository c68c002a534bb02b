// The secrets that the store's services use, and the hosts to which each may be sent.

import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { Problem } from "../../../client/problems";
import { can } from "../../../client/store";
import { isAbout, touches } from "../../../live/changes";
import { useQuery } from "../../../live/query";
import { Button, IconButton } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Choice, Field, textOf } from "../../../ui/form";
import { Badge, Card, type Column, Empty, Table } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { when } from "../../../ui/time";
import { words } from "../../../ui/words";

type Env = "demo" | "prod";

interface Secret extends Shape<"ListedSecret"> {
  id: string;
  env: Env;
  /** The hosts that its service calls. */
  called: string[];
}

const ENVS: Env[] = ["prod", "demo"];
const PLACES = { prod: "live site", demo: "working copy" };

async function servicesIn(env: Env) {
  const services: Shape<"ServiceSummary">[] = [];
  let cursor: string | undefined;
  do {
    const page = await core("/project/services/list", { env, cursor });
    services.push(...page.services);
    cursor = page.cursor;
  } while (cursor);
  return services;
}

async function load() {
  const [live, working] = await Promise.all([servicesIn("prod"), servicesIn("demo")]);
  const secretsOf = async (id: string, env: Env): Promise<Secret[]> => {
    // A live value can be set ahead of the publish that brings its service there.
    const copies = [...working, ...(env === "prod" ? live : [])].filter((service) => service.id === id);
    const called = [...new Set(copies.flatMap(({ egress }) => egress))];
    const { secrets } = await core("/project/services/secrets/list", { env, id });
    const names = new Set([
      ...copies.flatMap((copy) => Object.keys(copy.has_secrets)),
      ...secrets.map(({ name }) => name),
    ]);
    return [...names]
      .sort()
      .map((name) => ({ name, set: false, ...secrets.find((each) => each.name === name), id, env, called }));
  };
  const ids = [...new Set([...live, ...working].map(({ id }) => id))];
  const services = ids.map(async (id) => ({
    id,
    secrets: (await Promise.all(ENVS.map((env) => secretsOf(id, env)))).flat(),
  }));
  return (await Promise.all(services)).filter(({ secrets }) => secrets.length);
}

function set({ id, env, name, called, hosts = [], by }: Secret) {
  const save = (fields: FormData) => {
    const typed = textOf(fields, "others")
      .split(/[\s,]+/)
      .filter(Boolean);
    if (typed.some((host) => /[/*]/.test(host)))
      throw new Problem("Give a host as in api.example.com, with nothing before or after it.");
    const chosen = [...new Set([...fields.getAll("hosts").map(String), ...typed])];
    if (called.length && !chosen.length && !fields.has("nowhere"))
      throw new Problem("Choose where it may be sent. The service can send it nowhere else.");
    if (chosen.length && fields.has("nowhere")) throw new Problem("Choose hosts or “Nowhere”, but not both.");
    return write("/project/services/secrets/set", { env, id, name, value: textOf(fields, "value"), hosts: chosen });
  };
  const body = (
    <>
      <Field label="Value" hint="No model, log or person sees it again.">
        <input name="value" type="password" required minLength={8} autocomplete="off" />
      </Field>
      <fieldset class="stack">
        <legend>Where it may be sent</legend>
        <small>
          Choose only the company that gave you this secret.{" "}
          {hosts.length > 0 && `Those that are ticked were chosen by ${by}.`}
        </small>
        {[...new Set([...hosts, ...called])].map((host) => (
          <Choice key={host} name="hosts" value={host} label={host} defaultChecked={hosts.includes(host)} />
        ))}
        <Field label="Other hosts" hint="Such as api.example.com, with commas between them.">
          <input name="others" autocomplete="off" />
        </Field>
        {called.length > 0 && (
          <Choice name="nowhere" label="Nowhere" detail="It only checks signatures, as a webhook's secret does." />
        )}
      </fieldset>
    </>
  );
  return ask({ title: `${name}, for the ${PLACES[env]}`, verb: "Save", body, onSubmit: save });
}

const clear = ({ id, env, name }: Secret) =>
  ask({
    title: `Clear ${name}?`,
    verb: "Clear",
    isDangerous: true,
    body: <p>What needs it in the {PLACES[env]} stops working until it is set again.</p>,
    onSubmit: () => write("/project/services/secrets/delete", { env, id, name }),
  });

function State({ set: isSet, hosts = [], called, at, by }: Secret) {
  if (!isSet) return <Badge tone="bad">Not set</Badge>;
  const isStranded = called.length > 0 && !hosts.some((host) => called.includes(host));
  return (
    <>
      <Badge tone={isStranded ? "notice" : "good"}>{isStranded ? "Set, but cannot be sent" : "Set"}</Badge>
      <small>{hosts.length ? `May go to ${hosts.join(", ")}` : "It can only check signatures"}</small>
      <small>{at && `By ${by}, ${when(at)}`}</small>
    </>
  );
}

const COLUMNS: Column<Secret>[] = [
  {
    heading: "Secret",
    cell: ({ name, env }) => (
      <>
        <code>{name}</code>
        <small>For the {PLACES[env]}</small>
      </>
    ),
  },
  { heading: "State", cell: (secret) => <State {...secret} /> },
  {
    heading: "",
    cell: (secret) =>
      (secret.env === "demo" || can("publish")) && (
        <div class="row">
          <Button class="small" onClick={() => set(secret)}>
            {secret.set ? "Replace" : "Set"}
          </Button>
          {secret.set && <IconButton icon="trash" label={`Clear ${secret.name}`} onClick={() => clear(secret)} />}
        </div>
      ),
  },
];

export function Secrets() {
  const query = useQuery("secrets", load, (change) => isAbout(change, "settings") || touches(change, "services/"));
  return (
    <Loaded query={query}>
      {(services) =>
        services.length ? (
          services.map(({ id, secrets }) => (
            <Card key={id} title={words(id)}>
              <Table
                label={`Secrets of ${words(id)}`}
                columns={COLUMNS}
                rows={secrets}
                keyOf={({ env, name }) => env + name}
              />
            </Card>
          ))
        ) : (
          <Empty title="No service needs a secret">
            When the assistant writes a service that needs a key, such as a newsletter provider's, you set it here.
          </Empty>
        )
      }
    </Loaded>
  );
}
