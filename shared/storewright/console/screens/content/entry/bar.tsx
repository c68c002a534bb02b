// What stays in view above an entry.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { core, write } from "../../../client/api";
import { plainly } from "../../../client/problems";
import { can, locales } from "../../../client/store";
import { flushAll } from "../../../drafts/draft";
import { confirmDeletion, showUsedBy } from "../../../entries/used-by";
import { useQuery } from "../../../live/query";
import { Preview } from "../../../preview/preview";
import { toastChange } from "../../../review/change";
import { Button, OutLink } from "../../../ui/button";
import { ask, Dialog, showDialog } from "../../../ui/dialog";
import { Icon } from "../../../ui/icon";
import { MoreMenu } from "../../../ui/more-menu";
import { go, route } from "../../../ui/place";
import { toast } from "../../../ui/toasts";
import { languageName } from "../../../ui/words";
import { duplicate } from "./adding";
import { type OpenEntry, pathIn, readStanding } from "./open-entry";
import { LiveBadge, PublishButton, StatusChoice } from "./status";
import { showVersions } from "./versions";

async function remove(entry: OpenEntry, only?: string) {
  await flushAll();
  const { languages } = await readStanding(entry);
  const doomed = languages.filter(({ locale, rev }) => rev && (!only || locale === only));
  // The original goes last, so that the answer does not warn of translations that are left.
  const writes = doomed.toReversed().map(({ locale, rev }) => ({ path: pathIn(locale, entry), rev }));
  const { changeId, warning } = await write("/admin/replace", { writes, via: "console" });
  for (const draft of only ? [entry.draft] : [entry.draft, entry.governing]) void draft.discard();
  go(
    only
      ? route("content", entry.collection, locales.value[0], entry.id)
      : route("content", entry.collection, entry.locale),
  );
  const what = only ? `the ${languageName(only)} translation` : `“${entry.title}”`;
  toastChange(`Deleted ${what}.`, changeId);
  if (warning) toast(plainly(warning), "notice");
}

const deleteEntry = (entry: OpenEntry) =>
  confirmDeletion({
    title: `Delete “${entry.title}”?`,
    path: entry.governing.path,
    detail: `${locales.value.length > 1 ? "It is deleted in every language. " : ""}You can undo this in History.`,
    remove: () => remove(entry),
  });

// Links to an entry go on working without one of its translations, so nothing that uses it is listed.
const deleteTranslation = (entry: OpenEntry) =>
  ask({
    title: `Delete the ${languageName(entry.locale)} translation?`,
    verb: "Delete",
    isDangerous: true,
    body: (
      <p>Visitors will see the {languageName(locales.value[0])} text in its place. You can undo this in History.</p>
    ),
    onSubmit: () => remove(entry, entry.locale),
  });

async function showPreview({ draft, title }: OpenEntry) {
  await flushAll();
  void showDialog((close) => (
    <Dialog title={`Preview of “${title}”`} size="full" onClose={close}>
      <Preview target={{ path: draft.path }} />
    </Dialog>
  ));
}

function Actions({ entry }: { entry: OpenEntry }) {
  const address = entry.here?.liveAddress;
  const live = useQuery(address, async () => (address ? core("/project/preview", { env: "prod", address }) : null), [
    "settings",
  ]);
  const exists = !entry.draft.isMissing;
  return (
    <MoreMenu>
      {live.data && <OutLink href={live.data.url}>View on the live site</OutLink>}
      {exists && <Button onClick={() => showVersions(entry)}>Earlier versions</Button>}
      <Button onClick={() => showUsedBy(entry.governing.path, entry.title)}>Used by</Button>
      {can("content.write") && exists && <Button onClick={() => duplicate(entry)}>Duplicate</Button>}
      {can("content.write") && exists && entry.isTranslation && (
        <Button onClick={() => deleteTranslation(entry)}>Delete this translation</Button>
      )}
      {can("content.write") && <Button onClick={() => deleteEntry(entry)}>Delete this entry</Button>}
    </MoreMenu>
  );
}

/** Tells what else sticks to the top, such as a rich text's toolbar, how tall the bar is. */
function useHeightTold() {
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() =>
      bar.current?.parentElement?.style.setProperty("--sticky-top", `${bar.current.offsetHeight}px`),
    );
    if (bar.current) observer.observe(bar.current);
    return () => observer.disconnect();
  }, []);
  return bar;
}

export function Bar({ entry, isGone, children }: { entry: OpenEntry; isGone: boolean; children: ComponentChildren }) {
  return (
    <div class="entry-bar" ref={useHeightTold()}>
      <div class="entry-name">
        <a
          class="button icon"
          href={route("content", entry.collection, entry.locale)}
          aria-label="Back to the list"
          title="Back to the list"
        >
          <Icon name="left" />
        </a>
        <h2 class="clipped" dir="auto">
          {entry.title}
        </h2>
        {!isGone && <LiveBadge entry={entry} />}
      </div>
      {!isGone && (
        <div class="entry-actions">
          <StatusChoice entry={entry} />
          {entry.here?.address && (
            <Button class="small" onClick={() => showPreview(entry)}>
              Preview
            </Button>
          )}
          <PublishButton entry={entry} />
          <Actions entry={entry} />
        </div>
      )}
      {children}
    </div>
  );
}
