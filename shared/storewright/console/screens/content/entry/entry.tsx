// One entry, in a form made from its schema. Edits save themselves to the working copy.

import { useEffect } from "preact/hooks";
import { plainly } from "../../../client/problems";
import { can, locales } from "../../../client/store";
import { useHere, WhoElse } from "../../../live/presence";
import { Empty, Menu } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { route, useTitle } from "../../../ui/place";
import { toast } from "../../../ui/toasts";
import { languageName } from "../../../ui/words";
import { Bar } from "./bar";
import { EntryForm } from "./entry-form";
import { type EntryPlace, type OpenEntry, statusOf, useOpenEntry } from "./open-entry";
import "./entry.css";

export { newEntry } from "./adding";

// What the store tells a program after a save, and an owner has no use for.
const NEEDLESS = /^(Kept, but not declared|"[^"]+" has no schema|This translation follows)/;

function Languages({ entry }: { entry: OpenEntry }) {
  const { collection, id } = entry;
  if (locales.value.length < 2) return null;
  const links = entry.standing.languages.map(({ locale, rev }) => ({
    href: route("content", collection, locale, id),
    label: (
      <>
        {languageName(locale)}
        {!rev && <small>not written</small>}
      </>
    ),
  }));
  return <Menu label="Languages" links={links} current={route("content", collection, entry.locale, id)} tabs />;
}

function notesOn({ draft, governing, isTranslation, locale }: OpenEntry) {
  const language = languageName(locale);
  const usual = languageName(locales.value[0]);
  const isDefault = locale === locales.value[0];
  return [
    draft.isMissing &&
      isTranslation &&
      `Not translated yet, so visitors see the ${usual} text. Edit any field to start the ${language} version.`,
    draft.isMissing &&
      !isTranslation &&
      `Not written in ${language}, so it is not on the ${language} site. Edit any field to start.`,
    !draft.isMissing &&
      !isTranslation &&
      !isDefault &&
      `This entry is only on the ${language} site until you write it in ${usual}.`,
    isTranslation && statusOf(governing) === "draft" && "This entry is a draft, so it is hidden in every language.",
  ].filter((note) => typeof note === "string");
}

function useWarning(warning: string | undefined) {
  useEffect(() => {
    if (warning && !NEEDLESS.test(warning)) toast(plainly(warning), "notice");
  }, [warning]);
}

function Open({ entry }: { entry: OpenEntry }) {
  const { draft, governing } = entry;
  useHere(draft.path);
  useTitle(entry.title);
  useWarning(draft.warning);
  useWarning(entry.isTranslation ? governing.warning : undefined);
  const isDeleted = governing.isDeleted || draft.entryStatus === "deleted";
  const isGone = isDeleted || draft.isDeleted;
  const isNowhere = draft.isMissing && !draft.unsaved.length && entry.standing.languages.every(({ rev }) => !rev);
  if (isNowhere && !isGone) {
    const back = (
      <a class="button" href={route("content", entry.collection, entry.locale)}>
        Back to the list
      </a>
    );
    return (
      <Empty title="This entry is not there" actions={back}>
        It may have been deleted. If so, it is in <a href={route("deleted")}>Deleted</a>.
      </Empty>
    );
  }
  return (
    <div class="entry">
      <Bar entry={entry} isGone={isGone}>
        {isGone && (
          <p class="notice bad" role="alert">
            This {isDeleted ? "entry" : "translation"} has been deleted. You can bring it back from{" "}
            <a href={route("deleted")}>Deleted</a>.
            {draft.isDeleted && " Until then, what you type here is kept in this browser only."}
          </p>
        )}
      </Bar>
      <div class="entry-body">
        <div class="row spread">
          <Languages entry={entry} />
          <WhoElse path={draft.path} />
        </div>
        <div class="stack">
          {!isGone &&
            notesOn(entry).map((note) => (
              <p key={note} class="notice">
                {note}
              </p>
            ))}
        </div>
        <EntryForm entry={entry} readOnly={!can("content.write")} />
      </div>
    </div>
  );
}

export function Entry({ collection, locale, id }: EntryPlace) {
  const query = useOpenEntry({ collection, locale, id });
  return <Loaded query={query}>{(entry) => <Open key={entry.draft.path} entry={entry} />}</Loaded>;
}
