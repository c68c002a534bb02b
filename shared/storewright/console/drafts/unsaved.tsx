// The dialog that shows each unsaved edit, and asks what is to become of it.

import { useEffect } from "preact/hooks";
import type { Shape } from "../client/http";
import { plainly, problemOf } from "../client/problems";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { routeTo } from "../ui/place";
import { unsavedDrafts } from "./draft";
import type { OpenDraft } from "./open-draft";
import { differing, labelOf, textOf, titleOf } from "./wording";

function Conflict({ draft, conflict }: { draft: OpenDraft; conflict: Shape<"Overlap"> }) {
  const texts = { mine: textOf(conflict.mine, conflict.key), theirs: textOf(conflict.theirs, conflict.key) };
  const version = (side: "mine" | "theirs", other: string, heading: string) => {
    const { before, changed, after } = differing(texts[side], other);
    return (
      <div class="stack">
        <small>{heading}</small>
        <p class="unsaved-text" dir="auto">
          {before}
          {changed && <mark>{changed}</mark>}
          {after}
          {!texts[side] && <i>Removed</i>}
        </p>
        <Button onClick={() => draft.choose(conflict.id, side)}>Keep {side}</Button>
      </div>
    );
  };
  return (
    <div class="stack">
      <p>
        <b>{labelOf(draft, conflict.key)}</b>: someone else changed this while you did.
        {texts.mine === texts.theirs && " The words are the same, but their formatting, links or pictures differ."}
      </p>
      <div class="columns">
        {version("mine", texts.theirs, "Your version")}
        {version("theirs", texts.mine, "Their version")}
      </div>
    </div>
  );
}

function Unsaved({ draft, onClose }: { draft: OpenDraft; onClose: () => void }) {
  const { state, conflicts, problems, error, unsaved, values } = draft.shown.value;
  const address = routeTo(draft.path);
  const isAsking = state === "conflict" || state === "refused";
  return (
    <section class="stack">
      <h3 dir="auto">{titleOf(draft)}</h3>
      {state === "failed" && <p class="notice bad">{problemOf(error)}</p>}
      {state === "deleted" && (
        <p class="notice">
          This was deleted. Copy what you typed, or bring it back in History and your edits are saved.
        </p>
      )}
      {isAsking && conflicts.map((conflict) => <Conflict key={conflict.id} draft={draft} conflict={conflict} />)}
      {isAsking &&
        problems.map(({ key, message }) => (
          <p key={key + message} class="notice bad">
            {key && <b>{labelOf(draft, key)}: </b>}
            {plainly(message)}
          </p>
        ))}
      {!isAsking &&
        unsaved.map((key) => (
          <div key={key}>
            <small>{labelOf(draft, key)}</small>
            <p class="unsaved-text" dir="auto">
              {textOf(values[key]) || <i>Removed</i>}
            </p>
          </div>
        ))}
      <div class="row">
        {(state === "failed" || state === "waiting") && <Button onClick={draft.flush}>Save now</Button>}
        {address && state !== "deleted" && (
          <a class="button" href={address} onClick={onClose}>
            Open
          </a>
        )}
        <Button class="quiet" onClick={() => draft.discard()}>
          Discard my edits
        </Button>
      </div>
    </section>
  );
}

export function UnsavedDialog({ onClose }: { onClose: () => void }) {
  const drafts = unsavedDrafts.value;
  useEffect(() => {
    if (!drafts.length) onClose();
  });
  return (
    <Dialog title="Edits that are not saved" size="wide" onClose={onClose}>
      {drafts.map((draft) => (
        <Unsaved key={draft.path} draft={draft} onClose={onClose} />
      ))}
    </Dialog>
  );
}
