// Moving and removing one item of a list, such as a section.

import { useRef } from "preact/hooks";
import { Problem } from "../../client/problems";
import { type At, type Draft, same, valueAt } from "../../drafts/draft";
import { IconButton } from "../../ui/button";
import { ask } from "../../ui/dialog";

interface Props {
  draft: Draft;
  at: At;
  name: string;
  /** With the item's new place, or none if it is gone. */
  onMoved?: (place?: number) => void;
}

export function ItemActions({ draft, at, name, onMoved }: Props) {
  const latest = useRef(draft);
  latest.current = draft;
  const listAt = at.slice(0, -1);
  const place = Number(at.at(-1));
  const list = valueAt(draft.values, listAt);
  if (!Array.isArray(list)) return null;
  const move = (to: number) => {
    if (to < 0 || to >= list.length) return;
    draft.set(listAt, list.toSpliced(place, 1).toSpliced(to, 0, list[place]));
    onMoved?.(to);
  };
  const remove = () =>
    ask({
      title: `Remove ${name}?`,
      verb: "Remove",
      isDangerous: true,
      body: <p>Only this one is removed. History can bring it back.</p>,
      onSubmit: () => {
        // The list may have changed while the question was open.
        if (!same(valueAt(latest.current.values, at), list[place]))
          throw new Problem("This has just been changed. Look at it again.");
        draft.set(at, undefined);
        onMoved?.();
      },
    });
  // A disabled button would drop the focus when its item reaches an end.
  return (
    <>
      <IconButton icon="up" label={`Move ${name} up`} aria-disabled={place === 0} onClick={() => move(place - 1)} />
      <IconButton
        icon="down"
        label={`Move ${name} down`}
        aria-disabled={place === list.length - 1}
        onClick={() => move(place + 1)}
      />
      <IconButton icon="trash" label={`Remove ${name}`} onClick={remove} />
    </>
  );
}
