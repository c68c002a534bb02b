// What visitors have sent through the site's forms.

import { Fragment } from "preact";
import { core, write } from "../../client/api";
import type { AnswerOf, Shape } from "../../client/http";
import { locales } from "../../client/store";
import { usePages } from "../../live/pages";
import { useQuery } from "../../live/query";
import { Button, IconButton } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Empty } from "../../ui/layout";
import { Loaded, ShowMore } from "../../ui/loaded";
import { place, setQuery } from "../../ui/place";
import { when } from "../../ui/time";
import { counted, languageName, words } from "../../ui/words";
import { downloadCsv, EnvTabs, shownEnv, UnsentMail } from "../../visitors/visitors";

async function exportAll(form: string | undefined) {
  const env = shownEnv();
  const parts: string[] = [];
  let page: AnswerOf<"/project/forms/export"> | undefined;
  do {
    page = await core("/project/forms/export", { env, form, cursor: page?.cursor, fields: page?.fields });
    parts.push(page.csv);
  } while (page.cursor);
  downloadCsv(form ?? "form-entries", [page.header, ...parts]);
}

const remove = (id: string) =>
  ask({
    title: "Delete this entry?",
    verb: "Delete",
    isDangerous: true,
    body: <p>This cannot be undone.</p>,
    onSubmit: () => write("/project/customers/delete", { env: shownEnv(), ids: [id] }),
  });

function Answer({ value }: { value: unknown }) {
  const text = typeof value === "boolean" ? (value ? "Yes" : "No") : String(value ?? "");
  return /^[\w.+-]+@[\w-]+(\.[\w-]+)+$/.test(text) ? <a href={`mailto:${text}`}>{text}</a> : <bdi>{text}</bdi>;
}

function Entry({ entry }: { entry: Shape<"FormEntry"> }) {
  const { id, at, form, page, locale, values } = entry;
  const origin = [when(at), page && `from ${page}`, locale && locales.value.length > 1 && languageName(locale)];
  return (
    <article class="card">
      <div class="row spread">
        <div>
          <h2>{words(form)}</h2>
          <small>{origin.filter(Boolean).join(" · ")}</small>
        </div>
        <IconButton icon="trash" label="Delete this entry" onClick={() => remove(id)} />
      </div>
      <dl class="facts">
        {Object.entries(values).map(([key, value]) => (
          <Fragment key={key}>
            <dt>{words(key)}</dt>
            <dd>
              <Answer value={value} />
            </dd>
          </Fragment>
        ))}
      </dl>
      <UnsentMail kind="forms" of={entry} />
    </article>
  );
}

export function FormEntries() {
  const env = shownEnv();
  const { form } = place.value.query;
  const forms = useQuery(env, () => core("/project/forms/list", { env }), ["forms"]).data?.forms ?? [];
  const load = async (cursor?: string) => {
    const page = await core("/project/customers/list", { env, form, cursor });
    return { ...page, rows: page.entries.filter((entry) => "form" in entry) };
  };
  const pages = usePages([env, form], load, ["forms"]);
  const total = pages.data?.total ?? 0;
  return (
    <div class="page">
      <div class="row spread">
        <EnvTabs screen="forms" />
        <div class="row">
          {total > 0 && <small>{counted(total, "entry", "entries")}</small>}
          {(forms.length > 1 || form) && (
            <select
              aria-label="Form"
              value={form ?? ""}
              onChange={(event) => setQuery({ form: event.currentTarget.value })}
            >
              <option value="">All forms</option>
              {forms.map((each) => (
                <option key={each.form} value={each.form}>
                  {words(each.form)} ({each.entries.toLocaleString()})
                </option>
              ))}
            </select>
          )}
          {total > 0 && <Button onClick={() => exportAll(form)}>Export CSV</Button>}
        </div>
      </div>
      <Loaded query={pages}>
        {({ rows }) =>
          rows.length ? (
            rows.map((entry) => <Entry key={entry.id} entry={entry} />)
          ) : (
            <Empty title="No entries yet">What visitors send through the site's forms appears here.</Empty>
          )
        }
      </Loaded>
      <ShowMore pages={pages} />
    </div>
  );
}
