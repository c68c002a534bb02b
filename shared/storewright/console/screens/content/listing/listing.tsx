// A collection's entries. One page of them is loaded and drawn, however many there are.

import { useEffect, useRef } from "preact/hooks";
import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { can, locales } from "../../../client/store";
import type { Collection } from "../../../entries/collections";
import { tellOutcome } from "../../../entries/outcome";
import { idOf } from "../../../entries/summary";
import { touches } from "../../../live/changes";
import { useQuery } from "../../../live/query";
import { Button, IconButton } from "../../../ui/button";
import { Empty, Menu } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { MoreMenu } from "../../../ui/more-menu";
import { place, route, setQuery, useTitle, withQuery } from "../../../ui/place";
import { counted, languageName } from "../../../ui/words";
import { newEntry } from "../entry/entry";
import { BulkBar } from "./bulk";
import { exportEntries } from "./export";
import { type Layout, loadLayout } from "./layout";
import { PAGE_SIZE, type Question, questionOf } from "./question";
import { useReturn } from "./return";
import { Rows } from "./rows";
import { useSelection } from "./selection";
import { clearFilters, Tools } from "./tools";
import "./listing.css";

interface Props {
  collection: Collection;
  locale: string;
}

export function Listing({ collection, locale }: Props) {
  useTitle(collection.label);
  const layout = useQuery(
    [collection, locale],
    () => loadLayout(collection, locale),
    (change) => touches(change, `schemas/${collection.key}`, "setup/commerce"),
  );
  return <Loaded query={layout}>{(data) => <Entries collection={collection} locale={locale} layout={data} />}</Loaded>;
}

function loadPage({ matching, sort, page }: Question, { columns, pictureKeys, subtitleKeys }: Layout) {
  const fields = [
    ...new Set([
      "title",
      ...subtitleKeys,
      ...pictureKeys.slice(0, 2),
      ...columns.map(({ key }) => key.replace(/\..*/, "")),
    ]),
  ];
  const offset = (page - 1) * PAGE_SIZE;
  return core("/admin/list", { ...matching, orderBy: sort, fields, offset, limit: PAGE_SIZE, withOriginals: true });
}

function Entries({ collection, locale, layout }: Props & { layout: Layout }) {
  const { key, label } = collection;
  const question = questionOf(collection, locale, place.value.query);
  const { matching, page, sort, isNarrowed } = question;
  const query = useQuery(
    [question, layout],
    () => loadPage(question, layout),
    (change) => touches(change, `${matching.path}/`, `${locales.value[0]}/${key}/`),
  );
  // The rows stay while the next search or page loads.
  const latest = useRef<Shape<"DocumentPage"> | undefined>(undefined);
  if (query.data || query.error) latest.current = query.data;
  const { documents = [], total = 0 } = latest.current ?? {};
  const selection = useSelection(
    matching,
    documents.map(({ path }) => idOf(path)),
    total,
  );
  const { root, leave, toTop } = useReturn(matching.path, Boolean(query.data));
  const lastPage = Math.max(1, Math.ceil(total / PAGE_SIZE));
  const start = (page - 1) * PAGE_SIZE;
  const turnTo = (wanted: number) => {
    if (wanted < 1 || wanted > lastPage) return;
    setQuery({ page: wanted > 1 ? String(wanted) : undefined });
    toTop();
  };
  useEffect(() => {
    if (query.data && page > lastPage) turnTo(lastPage);
  }, [query.data]);

  const move = async (id: string, position: number) => {
    const asked = { path: matching.path, ids: [id], position, via: "console" };
    const outcome = await write("/admin/entries/change", { ...asked, action: "move" });
    if (outcome.conflicting) tellOutcome("Moved.", outcome);
    await query.reload();
  };
  const mayMove = collection.reorder && sort === "order" && !isNarrowed && can("content.write");
  const inLanguage = (each: string) => withQuery(route("content", key, each), place.value.query);
  const pager = lastPage > 1 && (
    <span class="row">
      <IconButton icon="left" label="Previous page" aria-disabled={page === 1} onClick={() => turnTo(page - 1)} />
      <IconButton icon="right" label="Next page" aria-disabled={page >= lastPage} onClick={() => turnTo(page + 1)} />
    </span>
  );
  const range =
    lastPage > 1 ? `${(start + 1).toLocaleString()}–${Math.min(total, start + PAGE_SIZE).toLocaleString()} of ` : "";
  const empty = isNarrowed ? (
    <Empty title="Nothing matches" actions={<Button onClick={clearFilters}>Show all entries</Button>} />
  ) : (
    <Empty title="Nothing here yet">{can("content.write") && "Add an entry, import some, or ask the assistant."}</Empty>
  );
  return (
    <div class="listing" ref={root}>
      <div class="row spread">
        <h2 dir="auto">{label}</h2>
        <div class="row">
          <MoreMenu label={`More for ${label}`}>
            <Button onClick={() => exportEntries({ ...matching, orderBy: sort }, total)}>Export</Button>
            {can("content.write") && <a href={withQuery(route("settings", "import"), { into: key })}>Import</a>}
            {can("schemas.write") && <a href={route("schemas", key)}>Fields</a>}
            {can("schemas.write") && <a href={route("settings", "collections", key)}>Address and categories</a>}
          </MoreMenu>
          {can("content.write") && (
            <Button class="primary" onClick={() => newEntry(key, locale)}>
              New entry
            </Button>
          )}
        </div>
      </div>
      {locales.value.length > 1 && (
        <Menu
          tabs
          label="Languages"
          links={locales.value.map((each) => ({ label: languageName(each), href: inLanguage(each) }))}
          current={inLanguage(locale)}
        />
      )}
      <Tools collection={collection} layout={layout} question={question} />
      {query.error && isNarrowed ? <Button onClick={clearFilters}>Show all entries</Button> : null}
      <Loaded query={{ ...query, data: latest.current }}>
        {() =>
          total ? (
            <div class="stack" aria-busy={!query.data}>
              <Rows
                collection={key}
                locale={locale}
                entries={documents}
                layout={layout}
                selection={selection}
                ordering={mayMove ? { start, total, move } : undefined}
                onOpen={leave}
              />
              <div class="listing-foot">
                {selection.count > 0 && <BulkBar selection={selection} layout={layout} total={total} />}
                <div class="row spread">
                  <span class="muted" role="status">
                    {range + (isNarrowed ? counted(total, "match", "matches") : counted(total, "entry", "entries"))}
                  </span>
                  {pager}
                </div>
              </div>
            </div>
          ) : (
            empty
          )
        }
      </Loaded>
    </div>
  );
}
