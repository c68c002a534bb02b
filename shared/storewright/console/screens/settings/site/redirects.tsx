// Where old addresses lead.

import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { touches } from "../../../live/changes";
import { usePages } from "../../../live/pages";
import { useQuery } from "../../../live/query";
import { Button } from "../../../ui/button";
import { Field, Form, textOf } from "../../../ui/form";
import { Badge, Card } from "../../../ui/layout";
import { Loaded, ShowMore } from "../../../ui/loaded";
import { place, setQuery } from "../../../ui/place";
import { SearchBox } from "../../../ui/search-box";
import { counted, languageName } from "../../../ui/words";
import { confirmRemoval } from "../parts/confirm";
import { completed } from "../parts/links";
import { Rows } from "../parts/rows";
import { editRedirect, type Rule, setRedirect } from "./redirect-dialog";

function readable(address: string) {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}

function rowOf(rule: Rule) {
  const byLanguage = Object.entries(rule.redirects ?? {}).map(([locale, to]) => `${to} (${languageName(locale)})`);
  const title = readable(rule.from);
  return {
    key: rule.from,
    title,
    detail: `Leads to ${readable(rule.redirect ?? byLanguage.join(", "))}`,
    extra: rule.temporary && <Badge>For a while</Badge>,
    edit: () => editRedirect(rule),
    remove: () =>
      confirmRemoval(title, "Visitors to this address are no longer sent on.", () =>
        setRedirect({ from: rule.from, clear: true }),
      ),
  };
}

function answerRow(locale: string, { kind, address, location = "" }: Shape<"AddressAnswer">) {
  const to = readable(location);
  const outcomes = {
    page: "Shows a page",
    alias: `Is another spelling of ${to}`,
    moved: `Is a page's former address, and leads to ${to}`,
    redirect: `Is redirected to ${to}`,
    none: "Shows “page not found”",
  };
  const title = readable(address);
  const retire = () =>
    confirmRemoval(title, "This former address then shows “page not found”.", () =>
      write("/project/redirects/retire", { address, via: "console" }),
    );
  return {
    key: locale,
    title,
    detail: `${languageName(locale)} · ${outcomes[kind]}`,
    remove: kind === "moved" ? retire : undefined,
  };
}

function Answers({ address }: { address: string }) {
  const query = useQuery(["address", address], () => core("/public/slug", { address }));
  return (
    <Loaded query={query}>
      {({ locales }) => (
        <Rows label="What is there" rows={Object.entries(locales).map(([locale, each]) => answerRow(locale, each))} />
      )}
    </Loaded>
  );
}

export function Redirects() {
  const { search = "", check } = place.value.query;
  const pages = usePages(
    ["redirects", search],
    async (cursor) => {
      const found = await core("/admin/list", { path: "redirects", search, orderBy: "from", limit: 50, cursor });
      return { ...found, rows: found.documents.map(({ values }) => values as Rule) };
    },
    (change) => touches(change, "redirects/"),
  );
  return (
    <>
      <Card title="Redirects" actions={<Button onClick={() => editRedirect()}>Add a redirect</Button>}>
        <p class="muted">
          Send visitors on from the addresses of an older site. A page whose address you change needs none: it leaves a
          redirect by itself. The live site has them once you publish.
        </p>
        <SearchBox label="Search the redirects" value={search} onSearch={(typed) => setQuery({ search: typed })} />
        <Loaded query={pages}>
          {({ rows, total }) => (
            <>
              <Rows label="Redirects" rows={rows.map(rowOf)} none={search ? "None matches." : "There are none yet."} />
              {Boolean(total) && <small role="status">{counted(total ?? 0, "redirect")}</small>}
              <ShowMore pages={pages} />
            </>
          )}
        </Loaded>
      </Card>
      <Card title="Check an address">
        <Form verb="Check" onSubmit={(fields) => setQuery({ check: completed(textOf(fields, "address")) })}>
          <Field label="Address to check" hint="See what the working copy answers there, in each language.">
            <input name="address" required defaultValue={check} placeholder="/old-page" autocapitalize="off" />
          </Field>
        </Form>
        {check && <Answers address={check} />}
      </Card>
    </>
  );
}
