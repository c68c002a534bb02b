import type { ChainedCommands, Editor } from "@tiptap/core";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../../ui/button";
import { Drawing } from "../../ui/icon";
import { MoreMenu } from "../../ui/more-menu";
import { addPictures, editEmbed, editLink } from "./dialogs";
import { changed } from "./markup";
import { keptOf } from "./schema";

export type Command = (chain: ChainedCommands) => ChainedCommands;
export const perform = (editor: Editor, command: Command) => command(editor.chain().focus()).run();

interface Tool {
  label: string;
  drawing: string;
  /** The node or mark that it switches on and off. */
  shows?: string;
  run: (editor: Editor) => unknown;
}

const by = (command: Command) => (editor: Editor) => perform(editor, command);
const toggle = (mark: string) => ({ shows: mark, run: by((chain) => chain.toggleMark(mark)) });

const TOOLS: Tool[] = [
  { label: "Bold", drawing: "M7 5h6a3.5 3.5 0 0 1 0 7H7zM7 12h7a3.5 3.5 0 0 1 0 7H7z", ...toggle("bold") },
  { label: "Italic", drawing: "M10 5h8M6 19h8M14 5l-4 14", ...toggle("italic") },
  {
    label: "Link",
    drawing: "M9 12h6M10 8H7a4 4 0 0 0 0 8h3M14 8h3a4 4 0 0 1 0 8h-3",
    shows: "link",
    run: editLink,
  },
  {
    label: "Bulleted list",
    drawing: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
    shows: "bulletList",
    run: by((chain) => chain.toggleBulletList()),
  },
  {
    label: "Numbered list",
    drawing: "M11 6h9M11 12h9M11 18h9M4 5l2-1v6M4 15c1-2 4-1 3 1l-3 4h3",
    shows: "orderedList",
    run: by((chain) => chain.toggleOrderedList()),
  },
  {
    label: "Quotation",
    drawing: "M10 12H5V7h5v6q0 4-4 5M19 12h-5V7h5v6q0 4-4 5",
    shows: "blockquote",
    run: by((chain) => chain.toggleBlockquote()),
  },
  { label: "Picture", drawing: "M4 5h16v14H4zM4 16l5-5 7 8M15 9h.5", run: addPictures },
  { label: "Video, map or audio", drawing: "M4 5h16v14H4zM10 9l5 3-5 3z", run: editEmbed },
  {
    label: "Table",
    drawing: "M4 5h16v14H4zM4 10h16M4 14.5h16M12 5v14",
    run: by((chain) => chain.insertTable({ rows: 3, cols: 3, withHeaderRow: true })),
  },
];

/** A list turns as a whole, so that its bullets change sides too. */
function switchDirection(editor: Editor) {
  const { from, to } = editor.state.selection;
  const { node: at } = editor.view.domAtPos(from);
  const element = at instanceof Element ? at : at.parentElement;
  const dir = element && getComputedStyle(element).direction === "rtl" ? "ltr" : "rtl";
  perform(editor, (chain) =>
    chain.command(({ tr }) => {
      tr.doc.nodesBetween(from, to, (node, place) => {
        const turns = node.isTextblock || node.type.isInGroup("list");
        if (turns) tr.setNodeAttribute(place, "kept", changed(keptOf(node), { dir }));
        return !turns;
      });
      return true;
    }),
  );
}

const MORE: Record<string, (editor: Editor) => unknown> = {
  Underline: toggle("underline").run,
  "Strike through": toggle("strike").run,
  Code: toggle("code").run,
  Superscript: toggle("superscript").run,
  Subscript: toggle("subscript").run,
  "Dividing line": by((chain) => chain.setHorizontalRule()),
  "Switch writing direction": switchDirection,
  "Clear formatting": by((chain) => chain.unsetAllMarks()),
  Undo: by((chain) => chain.undo()),
  Redo: by((chain) => chain.redo()),
};

function StyleChoice({ editor }: { editor: Editor }) {
  const { type, attrs } = editor.state.selection.$from.parent;
  const current = type.name === "heading" ? String(attrs.level) : type.name === "codeBlock" ? type.name : "paragraph";
  const levels = [1, 2, 3, 4, 5, 6].filter((level) => (level > 1 && level < 5) || level === attrs.level);
  const choose = (style: string) =>
    perform(editor, (chain) =>
      Number(style) ? chain.setNode("heading", { level: Number(style) }) : chain.setNode(style),
    );
  return (
    <select aria-label="Text style" value={current} onChange={(event) => choose(event.currentTarget.value)}>
      <option value="paragraph">Paragraph</option>
      {levels.map((level) => (
        <option key={level} value={level}>
          Heading {level}
        </option>
      ))}
      <option value="codeBlock">Preformatted</option>
    </select>
  );
}

/** It is one stop for Tab, and the arrow keys move within it. */
export function Toolbar({ editor, label, onSource }: { editor: Editor; label: string; onSource: () => void }) {
  const bar = useRef<HTMLDivElement>(null);
  const controls = () => [...(bar.current?.querySelectorAll<HTMLElement>(":scope > :is(button, select)") ?? [])];
  useLayoutEffect(() => {
    for (const control of controls().slice(1)) control.tabIndex = -1;
  }, []);
  const move = (event: KeyboardEvent) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const all = controls();
    if (!step) return;
    event.preventDefault();
    all.at((all.findIndex((each) => each.matches(":focus")) + step) % all.length)?.focus();
  };
  return (
    <div
      ref={bar}
      class="rich-toolbar"
      role="toolbar"
      aria-label="Formatting"
      aria-description={label}
      onKeyDown={move}
    >
      <StyleChoice editor={editor} />
      {TOOLS.map(({ label, drawing, shows, run }) => (
        <Button
          key={label}
          class="icon"
          aria-label={label}
          title={label}
          aria-pressed={shows ? editor.isActive(shows) : undefined}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => run(editor)}
        >
          <Drawing path={drawing} />
        </Button>
      ))}
      <MoreMenu label="More formatting">
        {Object.entries(MORE).map(([label, run]) => (
          <Button key={label} onClick={() => run(editor)}>
            {label}
          </Button>
        ))}
        <Button onClick={onSource}>Edit as HTML</Button>
      </MoreMenu>
    </div>
  );
}
