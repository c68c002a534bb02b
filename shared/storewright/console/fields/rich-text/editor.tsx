import { Editor, Extension, getSchema } from "@tiptap/core";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Code } from "../code/code";
import { clipboard } from "./clipboard";
import { Details } from "./details";
import { describePicture, editEmbed, editLink, selected } from "./dialogs";
import { following } from "./following";
import type { RichTextProps } from "./rich-text";
import { CONTENT } from "./schema";
import { StoredText } from "./stored";
import { Toolbar } from "./toolbar";
import "./rich-text.css";

const RIGHT_TO_LEFT = ["Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"];

function directionOf(lang: string | undefined) {
  try {
    return RIGHT_TO_LEFT.includes(new Intl.Locale(lang ?? "").maximize().script ?? "") ? "rtl" : "auto";
  } catch {
    return "auto";
  }
}

const Shortcuts = Extension.create({
  name: "shortcuts",
  addKeyboardShortcuts: () => ({ "Mod-k": ({ editor }) => Boolean(editLink(editor)) }),
});

/** One editor, and the text that it was last given or last gave. */
class Session {
  readonly editor: Editor;
  stored: StoredText;
  #html: string;
  #release = () => {};

  constructor(element: HTMLElement, latest: { current: RichTextProps }, redraw: () => void) {
    const hold = () => latest.current.hold?.() ?? (() => {});
    this.#html = latest.current.value;
    this.stored = new StoredText(this.#html, getSchema(CONTENT));
    this.editor = new Editor({
      element,
      extensions: [...CONTENT, clipboard(hold), Shortcuts],
      // Given a string, Tiptap would parse it and add a style sheet in ways that the console's policy refuses.
      content: this.stored.doc.toJSON(),
      injectCSS: false,
      onTransaction: redraw,
      onUpdate: ({ editor }) => {
        const html = this.stored.write(editor.state.doc);
        if (html === this.#html) return;
        this.#html = html;
        latest.current.onChange(html);
      },
    });
    element.addEventListener("compositionstart", () => {
      this.#release();
      this.#release = hold();
    });
    // ProseMirror reads the composed word a moment after the event.
    element.addEventListener("compositionend", () => setTimeout(() => this.editor.view.composing || this.#letGo(), 50));
  }

  #letGo() {
    this.#release();
    this.#release = () => {};
  }

  show(html: string) {
    if (html === this.#html) return;
    this.#html = html;
    this.stored = new StoredText(html, this.editor.schema);
    this.editor.view.dispatch(following(this.editor.state, this.stored.doc));
  }

  end() {
    this.#letGo();
    this.editor.destroy();
  }
}

export function RichTextEditor(props: RichTextProps) {
  const { label, value, onChange, readOnly = false, lang, isLabelHidden } = props;
  const area = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const session = useRef<Session>(null);
  const [, redraw] = useState({});
  const [isSourceOpen, setSourceOpen] = useState(false);
  useLayoutEffect(() => {
    if (area.current) session.current = new Session(area.current, latest, () => redraw({}));
    redraw({});
    return () => session.current?.end();
  }, []);
  useLayoutEffect(() => session.current?.show(value), [value]);
  useLayoutEffect(() => {
    const attributes = {
      class: "rich-text",
      role: "textbox",
      tabindex: "0",
      "aria-label": label,
      "aria-multiline": "true",
      "aria-readonly": String(readOnly),
      dir: directionOf(lang),
      ...(lang && { lang }),
    };
    session.current?.editor.setOptions({ editable: !readOnly, editorProps: { attributes } });
  }, [label, lang, readOnly]);

  const editor = readOnly ? undefined : session.current?.editor;
  const unshown = session.current?.stored.unshown ?? [];
  const openSelected = () => editor && (selected(editor, "embed") ? editEmbed(editor) : describePicture(editor));
  const closeSource = () => setSourceOpen(false);
  return (
    <div class="field">
      {!isLabelHidden && <b>{label}</b>}
      <div class={readOnly ? "rich read-only" : "rich"}>
        {editor && <Toolbar editor={editor} label={label} onSource={() => setSourceOpen(true)} />}
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the buttons below the text do the same */}
        <div ref={area} onDblClick={openSelected} />
        {editor && <Details editor={editor} />}
      </div>
      {editor && unshown.length > 0 && (
        <small>The site leaves out some of this text's HTML: {unshown.map((tag) => `<${tag}>`).join(", ")}.</small>
      )}
      {isSourceOpen && (
        <Dialog
          title={`${label} as HTML`}
          size="wide"
          onClose={closeSource}
          footer={<Button onClick={closeSource}>Done</Button>}
        >
          <Code label="HTML" isLabelHidden language="html" value={value} onChange={onChange} />
        </Dialog>
      )}
    </div>
  );
}
