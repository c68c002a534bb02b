// Turns what the preview says of clicks and typing into a selection, and into edits.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { same } from "../../drafts/draft";
import type { Page, Picked, PreviewProps } from "../../preview/preview";
import type { Selection } from "./inspector";
import { isTypable, mayEdit, type Source } from "./sources";
import { beginTyping } from "./typing";

/** The selection and the typing end when `place` changes. */
export function useOnPage(place: string) {
  const [page, onShown] = useState<Page>();
  const [selection, select] = useState<Selection>();
  const [unsaved, setUnsaved] = useState(0);
  const typing = useRef<{ source: Source; take: ReturnType<typeof beginTyping> }>(undefined);
  const sources = page?.sources ?? [];
  const stopTyping = () => {
    typing.current?.take({ isDone: true });
    typing.current = undefined;
  };
  useLayoutEffect(() => {
    select(undefined);
    return stopTyping;
  }, [place]);

  // The editor is ready before the click that needs it, so the first keys are not lost.
  const hasRichText = sources.some((source) => source.kind === "rich" && mayEdit(source));
  useEffect(() => {
    if (hasRichText) import("../../fields/rich-text/editor").catch(() => {});
  }, [hasRichText]);

  const onPick = (picked: Picked) => {
    const section = sources[picked.section];
    const source = sources[picked.source];
    select(source || !section ? { picked, source, section } : { picked, source: section });
  };
  const chosen = selection?.source;
  const editing: PreviewProps["editing"] = {
    isTyping: unsaved > 0,
    typable: sources.flatMap((source, place) => (isTypable(source) ? [place] : [])),
    outlined: sources.findIndex(
      ({ kind, path, at }) => kind === chosen?.kind && path === chosen?.path && same(at, chosen.at),
    ),
    onTyping: (said) => {
      const source = sources[said.source];
      // A store's script can say this too, so it counts only while the person is acting.
      const isActing = navigator.userActivation.isActive;
      if (!source || !isTypable(source) || (!isActing && typing.current?.source !== source)) return;
      if (typing.current?.source !== source) {
        stopTyping();
        setUnsaved((count) => count + 1);
        const onSaved = () => setUnsaved((count) => count - 1);
        typing.current = { source, take: beginTyping({ source, sources, onSaved }) };
      }
      typing.current.take({ text: said.text });
      if (said.isDone) stopTyping();
    },
  };
  // Typed text, pictures and sections have outlines of their own.
  const isOutlined = !chosen || !(["section", "picture"].includes(chosen.kind) || isTypable(chosen));
  const selected = isOutlined ? selection?.picked?.uid : undefined;
  return { page, selection, select, preview: { onPick, onShown, editing, selected } };
}
