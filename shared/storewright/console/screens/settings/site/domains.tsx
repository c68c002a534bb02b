// The site's domains, and proving that they are the owner's.

import { useState } from "preact/hooks";
import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { session } from "../../../client/store";
import { useQuery } from "../../../live/query";
import { Button, OutLink } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Copyable, Field, Form, ProblemNote, textOf } from "../../../ui/form";
import { Badge, Card } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { confirmRemoval } from "../parts/confirm";
import { Rows } from "../parts/rows";
import { useTyped } from "../parts/setting";

const load = () => core("/project/domains/read", {});

/** An operator grants only what is named here, and not what an owner has asked for. */
async function change(edit: (names: string[]) => string[], grant: string[] = []) {
  const { domains, wanted = domains } = await load();
  await write("/project/domains/write", { domains: edit(wanted), grant });
}

const takeBack = (domain: string) =>
  ask({
    title: `Take ${domain} back?`,
    verb: "Take it back",
    isDangerous: true,
    body: <p>It stops showing this store.</p>,
    onSubmit: () => write("/project/domains/revoke", { domain }),
  });

const makeMain = (domain: string) =>
  ask({
    title: `Make ${domain} the site's address?`,
    verb: "Make it the address",
    body: <p>The live site moves there at once, and the other domains redirect to it.</p>,
    onSubmit: () => change((names) => [domain, ...names.filter((name) => name !== domain)]),
  });

function Proof({ domain, record }: Shape<"PendingDomain">) {
  const [problem, setProblem] = useState("");
  const check = async () => {
    setProblem("");
    const { pending = [] } = await write("/project/domains/verify", {});
    setProblem(pending.find((each) => each.domain === domain)?.problem ?? "");
  };
  return (
    <Card title={`Prove that ${domain} is yours`}>
      <p class="muted">It is not served yet. Add this TXT record where you manage its DNS, and leave it there.</p>
      <Copyable label="Name" value={record.name} />
      <Copyable label="Value" value={record.value} />
      <ProblemNote problem={problem} />
      <div class="row">
        <Button class="primary" onClick={check}>
          Check DNS
        </Button>
        {session.value.operator && (
          <Button onClick={() => change((names) => names, [domain])}>Grant it without proof</Button>
        )}
      </div>
    </Card>
  );
}

function NewDomain() {
  const typed = useTyped("domain");
  const add = async (fields: FormData) => {
    const domain = textOf(fields, "domain");
    await change((names) => [...names, domain], session.value.operator ? [domain] : []);
    typed.noteSent();
  };
  return (
    <Form verb="Add the domain" onSubmit={add}>
      <Field label="A domain of yours" hint="Point its DNS at this install first. Domains need no publishing.">
        <input
          name="domain"
          required
          placeholder="shop.example.com"
          autocapitalize="off"
          value={typed.text ?? ""}
          onInput={(event) => typed.type(event.currentTarget.value)}
        />
      </Field>
    </Form>
  );
}

function rowOf(domain: string, served: string[]) {
  const place = served.indexOf(domain);
  const outcome = place < 0 ? "It is no longer asked for." : "It stops showing the live site at once.";
  return {
    key: domain,
    title: domain,
    detail: place > 0 && `Redirects to ${served[0]}`,
    extra: (
      <>
        {place < 0 && <Badge tone="notice">Waiting for proof</Badge>}
        {place === 0 && <Badge tone="good">The site's address</Badge>}
        {place > 0 && (
          <Button class="small" aria-label={`Make main: ${domain}`} onClick={() => makeMain(domain)}>
            Make main
          </Button>
        )}
        {place >= 0 && session.value.operator && (
          <Button class="small" aria-label={`Revoke ${domain}`} onClick={() => takeBack(domain)}>
            Revoke
          </Button>
        )}
      </>
    ),
    remove: () => confirmRemoval(domain, outcome, () => change((names) => names.filter((name) => name !== domain))),
  };
}

export function Domains() {
  const query = useQuery("domains", load, ["settings"]);
  return (
    <Loaded query={query}>
      {({ domains, url, wanted = domains, pending = [] }) => (
        <>
          <Card title="Domains">
            <p class="muted">
              {url ? "The site is at " : "The site has no address yet. Give it a domain."}
              {url && <OutLink href={url}>{url}</OutLink>}
            </p>
            <Rows label="The site's domains" rows={wanted.map((domain) => rowOf(domain, domains))} />
            <NewDomain />
          </Card>
          {pending.map((each) => (
            <Proof key={each.domain} {...each} />
          ))}
        </>
      )}
    </Loaded>
  );
}
