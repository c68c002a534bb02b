// The Site screen: a page that is edited where it stands, beside its assistant.

import { useRef, useState } from "preact/hooks";
import { Chat, type Editor } from "../../chat/chat";
import { core } from "../../client/api";
import { can, locales } from "../../client/store";
import { useHere, WhoElse } from "../../live/presence";
import { useQuery } from "../../live/query";
import { Preview, usualWidth } from "../../preview/preview";
import { Button } from "../../ui/button";
import { Loaded } from "../../ui/loaded";
import { go, place, route, routeTo, setQuery } from "../../ui/place";
import { Workspace } from "../../ui/workspace";
import type { ScreenProps } from "../props";
import { Chooser } from "./chooser";
import { type Open, openOf, routeOf, targetOf } from "./documents";
import { Inspector } from "./inspector";
import { useOnPage } from "./on-page";
import { Sections } from "./sections";
import { useEntryDraft } from "./sources";
import { TemplateCode } from "./template-code";
import "./site.css";

const EXAMPLES = ['Add a primary button labeled "Subscribe"', "Check this page on a phone, and mend what overflows"];

const known = (locale?: string) => locales.value.find((each) => each === locale) ?? locales.value[0];
const localeAt = (address: string) => known(address.split(/[/?#]/)[1]);

/** `at` in the query is the address that links have led to, and `panel` is what is open under the page. */
export function Site({ parts }: ScreenProps) {
  const open = openOf(parts);
  const { query } = place.value;
  const locale = query.at ? localeAt(query.at) : known(query.locale);
  const target = useQuery([open, locale], () => targetOf(open, locale), []);
  const lastTarget = useRef(target.data);
  lastTarget.current = query.at ? { address: query.at } : (target.data ?? lastTarget.current);
  const { page, selection, select, preview } = useOnPage([open.type, open.id, locale, query.at].join());
  const width = useRef(usualWidth());

  // The page before stays in sight while this one loads, and must not get this one's sections.
  const [loadedEntry, setLoadedEntry] = useState<string>();
  const hasTarget = Boolean(query.at || query.entry || target.data);
  const entry = open.type !== "visualComponent" && hasTarget && loadedEntry?.replace(/^[^/]+/, locale);
  const panel = query.panel ?? (open.type === "template" && !query.at ? "code" : "none");
  const toggle = (name: string) => {
    setQuery({ panel: panel === name && !selection ? "none" : name });
    select(undefined);
  };
  const followPage = ({ address, path }: { address: string; path?: string }) => {
    const [, collection, id] = path?.split("/") ?? [];
    const shown: Open =
      collection === "pages" && id ? { type: "page", id } : collection ? { type: "template", id: collection } : open;
    go(routeOf(shown, { at: address }));
  };
  const visit = async (address: string) => {
    const found = await core("/project/canvas", { address });
    followPage({ address: found.address, path: found.path ?? undefined });
  };
  const switchLocale = (wanted: string) => {
    const shown = open.type === "template" && query.at && entry;
    go(routeOf(open, { locale: wanted, panel, entry: shown ? shown.slice(locale.length + 1) : query.entry }));
  };
  if (query.entry && !query.at) lastTarget.current = { path: `${locale}/${query.entry}` };

  const editor: Editor = {
    context: () => {
      // The assistant may just have opened another document, before this screen is drawn again.
      const current = openOf(place.peek().parts);
      const isSame = current.type === open.type && current.id === open.id;
      const uid = isSame ? selection?.picked?.uid : undefined;
      return {
        currentDocument: current,
        selectedNodeId: nodeIdOf(uid, open),
        activeBreakpointId: width.current,
        locale,
      };
    },
    applied: (name, input, result) => {
      if (name === "site_delete_node") select(undefined);
      const isNewPage = name === "site_add_page" || name === "site_duplicate_page";
      if (isNewPage) go(routeOf({ type: "page", id: String(result.pageId) }, { locale }));
      if (name === "site_open_document") go(routeOf(input.document as Open, { locale, panel: "none" }));
    },
  };

  const dock = selection ? (
    <Inspector {...selection} address={page?.address} onSelect={select} onFollow={visit} />
  ) : panel === "sections" && entry ? (
    <Sections key={entry} path={entry} onOpen={(source) => select({ source })} />
  ) : panel === "code" && open.type === "template" ? (
    <TemplateCode key={open.id} id={open.id} />
  ) : (
    <small class="site-hint">
      {can("content.write")
        ? "Click any text on the page and type, or click a picture to replace it."
        : "Click a part of the page to ask about it."}
    </small>
  );
  const main = (
    <>
      <div class="bar site-bar">
        <Chooser open={open} locale={locale} onLocale={switchLocale} />
        <div class="row">
          {entry && <OpenEntry key={entry} path={entry} />}
          {entry && (
            <Button class="small" aria-pressed={panel === "sections"} onClick={() => toggle("sections")}>
              Sections
            </Button>
          )}
          {open.type === "template" && (
            <Button class="small" aria-pressed={panel === "code"} onClick={() => toggle("code")}>
              Code
            </Button>
          )}
          {entry && (
            <a class="button small" href={routeTo(entry)}>
              Page details
            </a>
          )}
          {open.type === "visualComponent" && can("templates.write") && (
            <a class="button small" href={route("elements", open.id)}>
              Edit the element
            </a>
          )}
        </div>
      </div>
      {lastTarget.current ? (
        <Preview
          {...preview}
          target={lastTarget.current}
          onEntry={setLoadedEntry}
          onNavigate={followPage}
          onWidth={(chosen) => {
            width.current = chosen;
          }}
        />
      ) : (
        <Loaded query={target}>{() => null}</Loaded>
      )}
      <section class="site-dock stack" aria-label="Editing">
        {dock}
      </section>
    </>
  );
  const chat = <Chat mode="site" name="Site assistant" examples={EXAMPLES} editor={editor} onOpen={visit} />;
  return (
    <Workspace
      panes={[
        { kind: "main", label: "Page", content: main },
        { kind: "chat", label: "Assistant", content: chat },
      ]}
    />
  );
}

/** Keeps the page's entry loaded, so that a click on its text can be typed after at once. */
function OpenEntry({ path }: { path: string }) {
  useEntryDraft(path);
  useHere(path);
  return <WhoElse path={path} />;
}

/** In the preview, a page's nodes carry the name of the template that shows them. */
const nodeIdOf = (uid: string | undefined, open: Open) =>
  (open.type === "page" ? uid?.replace(/^template:(pages|general\/pages\/[^#]+)#/, `page:${open.id}#`) : uid) ||
  undefined;
