// Formatted text that was clicked on the page, in the editor, with the caret where the click was.

import { useEffect, useRef } from "preact/hooks";
import { type Draft, valueAt } from "../../drafts/draft";
import { RichText } from "../../fields/rich-text/rich-text";
import type { Picked } from "../../preview/preview";
import { nameOf, type Source } from "./sources";

function placeCaret(editor: HTMLElement, { run, offset }: Picked) {
  const texts = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  editor.focus();
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    if (!run || node.textContent?.trim() !== run.trim()) continue;
    getSelection()?.collapse(node, Math.max(0, Math.min(offset, node.textContent.length)));
    node.parentElement?.scrollIntoView({ block: "nearest" });
    return;
  }
}

export function RichPart({ draft, source, picked }: { draft: Draft; source: Source; picked?: Picked }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!picked || !box.current) return;
    // The editor's code may still be loading.
    const focusIfThere = () => {
      const editor = box.current?.querySelector<HTMLElement>("[contenteditable=true]");
      if (!editor) return;
      watching.disconnect();
      placeCaret(editor, picked);
    };
    const watching = new MutationObserver(focusIfThere);
    watching.observe(box.current, { childList: true, subtree: true, attributeFilter: ["contenteditable"] });
    focusIfThere();
    return () => watching.disconnect();
  }, [picked]);
  return (
    <div ref={box}>
      <RichText
        label={nameOf(source)}
        isLabelHidden
        lang={source.path.split("/")[0]}
        value={String(valueAt(draft.values, source.at) ?? "")}
        onChange={(html) => draft.set(source.at, html)}
        hold={() => draft.hold(source.at)}
      />
    </div>
  );
}
