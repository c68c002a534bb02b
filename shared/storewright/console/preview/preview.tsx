// A page of the working copy that follows every change, with widths, findings, and a way to point at a part.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { core } from "../client/api";
import { isRefusal, type Shape } from "../client/http";
import { plainly, problemOf } from "../client/problems";
import { useQuery } from "../live/query";
import { Button, IconButton } from "../ui/button";
import { Empty } from "../ui/layout";
import { Loading } from "../ui/loaded";
import { counted } from "../ui/words";
import { Frame } from "./frame";
import type { Clicked, Marks, Said } from "./messages";

/** An address on the site, an entry's page (even a draft's), or an element alone. */
export type Target = { address: string } | { path: string } | { elementId: string };
export type Page = Partial<Omit<Shape<"CanvasPage">, "findings">> & { html: string; findings?: { message: string }[] };
/** `path` is the entry whose page was clicked. */
export type Picked = Clicked & { path: string | undefined };

const WIDTHS = { mobile: 375, tablet: 768, desktop: 1440 };
export type Width = keyof typeof WIDTHS;
export const usualWidth = (wanted: Width = "desktop"): Width => (innerWidth < 640 ? "mobile" : wanted);

export interface PreviewProps {
  /** The preview goes here whenever this changes. In between, the person may follow links. */
  target?: Target;
  /** Stands in for the store's page. It runs again when the store or `renderKey` changes. */
  render?: () => Promise<Page>;
  renderKey?: unknown;
  /** The width to start with. A phone starts with its own. */
  width?: Width;
  onWidth?: (width: Width) => void;
  /** With this, a click selects a part, until the person turns that off. */
  onPick?: (picked: Picked) => void;
  /** The person followed a link or typed an address, and this page answered. */
  onNavigate?: (page: { address: string; path: string | undefined }) => void;
  /** Each page that comes into sight. */
  onShown?: (page: Page) => void;
  /** The entry that the target shows. There is none while the page before it is still standing in. */
  onEntry?: (path: string | undefined) => void;
  /** The uid of the node to outline. */
  selected?: string;
  /** For editing on the page, which also asks the store where each value comes from. */
  editing?: Pick<Marks, "outlined" | "typable"> & {
    isTyping: boolean;
    onTyping: (said: Said & { type: "typing" }) => void;
  };
  /** More controls for the bar. */
  tools?: ComponentChildren;
}

export function Preview(props: PreviewProps) {
  const { target = { address: "/" }, render, onPick, editing } = props;
  const [width, setWidth] = useState(usualWidth(props.width));
  const [isPicking, setPicking] = useState(true);
  const [followed, follow] = useState<{ from: string; address: string }>();
  const from = JSON.stringify(target);
  useLayoutEffect(() => follow(undefined), [from]);
  const wanted = followed?.from === from ? { address: followed.address } : target;
  const isTyping = Boolean(editing?.isTyping);
  // What was loaded before the person typed is out of date, so nothing is kept of it when they stop.
  const query = useQuery<Page | undefined>(
    [wanted, props.renderKey, isTyping],
    async () =>
      isTyping ? undefined : render ? render() : core("/project/canvas", { ...wanted, sources: Boolean(editing) }),
    ["documents", "files"],
  );
  const latest = useRef<Page>(undefined);
  latest.current = query.data ?? latest.current;
  const page = latest.current;
  const inSight = useRef<Page>(undefined);
  const wasTypedIn = useRef(false);
  wasTypedIn.current = isTyping || (wasTypedIn.current && !query.data);

  const loadedFor = useRef("");
  if (query.data) loadedFor.current = JSON.stringify(wanted);
  const entry = (loadedFor.current === JSON.stringify(wanted) && page?.path) || undefined;
  useLayoutEffect(() => props.onEntry?.(entry), [entry]);

  const announced = useRef<unknown>(undefined);
  useLayoutEffect(() => {
    if (!followed || !query.data?.address || announced.current === followed) return;
    announced.current = followed;
    props.onNavigate?.({ address: query.data.address, path: query.data.path ?? undefined });
  }, [query.data]);

  const isPage = !render && !("elementId" in target);
  const hear = (said: Said) => {
    if (said.type === "navigate" && isPage) follow({ from, address: said.address });
    if (said.type === "picked" && isPicking) onPick?.({ ...said, path: inSight.current?.path ?? undefined });
    if (said.type === "typing") editing?.onTyping(said);
    if (said.type !== "shown" || !page) return;
    inSight.current = page;
    props.onShown?.(page);
  };
  const resize = (name: Width) => {
    setWidth(name);
    props.onWidth?.(name);
  };
  const openInTab = async () =>
    open((await core("/project/preview", { address: page?.address })).url, "_blank", "noopener");
  const { outlined, typable } = editing ?? {};
  return (
    <div class="preview">
      <div class="bar">
        {onPick && (
          <IconButton
            icon="pointer"
            label="Click to select a part; turn off to follow links"
            aria-pressed={isPicking}
            onClick={() => setPicking(!isPicking)}
          />
        )}
        {isPage && <Address shown={page?.address ?? ""} onGo={(address) => follow({ from, address })} />}
        <div class="row">
          {props.tools}
          {(["mobile", "tablet", "desktop"] as const).map((name) => (
            <IconButton
              key={name}
              icon={name}
              label={`${name} width`}
              aria-pressed={name === width}
              onClick={() => resize(name)}
            />
          ))}
          {isPage && <IconButton icon="out" label="Open in a new tab" onClick={openInTab} />}
        </div>
      </div>
      {query.error && !query.data && !(page && isRefusal(query.error) && query.error.mayPass) ? (
        <Empty title="No preview" actions={<Button onClick={query.reload}>Try again</Button>}>
          {problemOf(query.error)}
        </Empty>
      ) : page ? (
        <>
          <Frame
            html={page.html}
            address={page.address}
            label="Preview"
            width={WIDTHS[width]}
            marks={{ isPicking: Boolean(onPick) && isPicking, uid: props.selected, outlined, typable }}
            isHeld={wasTypedIn.current}
            onSaid={hear}
          />
          {query.error ? (
            <p class="notice preview-findings">This may be out of date. {problemOf(query.error)}</p>
          ) : null}
          <Findings page={page} />
        </>
      ) : (
        <Loading />
      )}
    </div>
  );
}

function Address({ shown, onGo }: { shown: string; onGo: (address: string) => void }) {
  const [typed, setTyped] = useState<string>();
  const submit = (event: Event) => {
    event.preventDefault();
    onGo(`/${(typed ?? shown).trim().replace(/^(https?:\/\/[^/]+)?\/*/, "")}`);
    setTyped(undefined);
  };
  return (
    <form class="preview-address" onSubmit={submit}>
      <input
        aria-label="Address"
        spellcheck={false}
        value={typed ?? shown}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </form>
  );
}

function Findings({ page }: { page: Page }) {
  const notes = page.location
    ? [`This address redirects to ${page.location}.`]
    : [...new Set(page.findings?.map(({ message }) => plainly(message)))];
  if (!notes.length) return null;
  return (
    <details class="preview-findings" open={(page.status ?? 200) !== 200 || undefined}>
      <summary>{counted(notes.length, "note")} on this page</summary>
      <ul>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </details>
  );
}

/** A click in the preview, as a region of a turn's `contexts`. */
export function regionOf({ uid, selector, text, path }: Picked) {
  const [, kind, name] = /^(\w+):(.+)#/.exec(uid) ?? [];
  const owner = kind === "template" ? { schemaId: name } : kind ? { elementId: name } : {};
  return { path, selector: selector || undefined, text, ...owner };
}
