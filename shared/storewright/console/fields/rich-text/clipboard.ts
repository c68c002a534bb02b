// Copying, pasting and dropping.

import { type Editor, Extension, InputRule } from "@tiptap/core";
import { closeHistory } from "@tiptap/pm/history";
import { DOMParser, DOMSerializer, Fragment, type ParseOptions, type ResolvedPos, Slice } from "@tiptap/pm/model";
import { Plugin, TextSelection } from "@tiptap/pm/state";
import { toast } from "../../ui/toasts";
import { tidy } from "./foreign";
import { parseInertly, withoutStyles } from "./inert";
import { addressOf, isAddress } from "./links";
import { domOf } from "./markup";
import { fileIn, startUpload } from "./pictures";
import { shape } from "./shaping";
import { partsOf } from "./writing";

type Hold = () => () => void;

/** What is copied is the stored HTML, and not what the editor draws. */
class Copier extends DOMSerializer {
  override serializeFragment(fragment: Fragment, { document: owner = document }: { document?: Document } = {}) {
    const copy = owner.createDocumentFragment();
    for (const part of partsOf(fragment).flat()) copy.append(domOf(part, owner));
    return copy;
  }
}

class Paster extends DOMParser {
  constructor(
    readonly editor: Editor,
    readonly hold: Hold,
  ) {
    super(editor.schema, DOMParser.fromSchema(editor.schema).rules);
  }

  override parseSlice(root: Element, options?: ParseOptions) {
    // ProseMirror asks for the spaces to be kept only in what it has copied itself.
    if (!options?.preserveWhitespace) tidy(root);
    for (const picture of root.querySelectorAll("img")) this.#take(picture);
    shape(root);
    for (const paragraph of root.querySelectorAll(":scope > [data-loose-in]"))
      paragraph.removeAttribute("data-loose-in");
    return super.parseSlice(root, options);
  }

  #take(picture: HTMLImageElement) {
    const src = picture.getAttribute("src") ?? "";
    if (/^(https?:|\/)/i.test(src)) return;
    const file = fileIn(src);
    picture.setAttribute("src", "");
    if (file) picture.dataset.upload = startUpload(this.editor, file, this.hold);
    else {
      picture.remove();
      toast("A picture did not come along with the text. Copy it by itself, and paste it.", "notice");
    }
  }
}

function paragraphsOf(text: string, at: ResolvedPos) {
  const { schema } = at.doc.type;
  const lines = text.split(/[\r\n]+/).map((line) => (line ? schema.text(line, at.marks()) : undefined));
  return Slice.maxOpen(Fragment.from(lines.map((line) => schema.node("paragraph", null, line))));
}

const linkTo = (address: string) => ({ kept: { href: addressOf(address) } });

function insertPictures(editor: Editor, data: DataTransfer | null, hold: Hold) {
  const files = [...(data?.files ?? [])].filter(({ type }) => type.startsWith("image/"));
  // Word and Excel offer a picture of the copied words as well.
  if (
    !files.length ||
    parseInertly(data?.getData("text/html") ?? "")
      .querySelector("p, td")
      ?.textContent?.trim()
  )
    return false;
  const pictures = files.map((file) => ({ type: "picture", attrs: { upload: startUpload(editor, file, hold) } }));
  return editor.chain().focus().insertContent(pictures).run();
}

/** An address becomes a link, and the code that a video's site offers becomes an embed. */
function insertSpecialText(editor: Editor, data: DataTransfer | null) {
  const text = data?.getData("text/plain").trim() ?? "";
  const { selection } = editor.state;
  if (selection.$from.parent.type.spec.code) return false;
  if (isAddress(text) && !selection.empty && selection instanceof TextSelection)
    return editor.commands.setMark("link", linkTo(text));
  if (/^<iframe\s[^<>]*>\s*<\/iframe>/i.test(text)) return editor.view.pasteHTML(text);
  if (!isAddress(text) || data?.types.includes("text/html")) return false;
  return editor.commands.insertContent({ type: "text", text, marks: [{ type: "link", attrs: linkTo(text) }] });
}

export const clipboard = (hold: Hold) =>
  Extension.create({
    name: "clipboard",
    addInputRules: () => [
      new InputRule({
        find: /(?<=^|[\s(])((?:https?:\/\/|www\.)[^\s.]\S*[^\s.,;:!?)])[.,;:!?)]* $/i,
        handler({ state: { tr, schema, doc }, range, match: [, address = ""] }) {
          const link = schema.mark("link", linkTo(address));
          if (doc.rangeHasMark(range.from, range.to, link.type)) return null;
          tr.addMark(range.from, range.from + address.length, link);
        },
      }),
    ],
    addProseMirrorPlugins() {
      const { editor } = this;
      const props: Plugin["props"] = {
        clipboardSerializer: new Copier({}, {}),
        clipboardParser: new Paster(editor, hold),
        clipboardTextParser: paragraphsOf,
        transformPastedHTML: withoutStyles,
        handleDOMEvents: {
          paste(view, event) {
            if (!view.editable) return false;
            // Undo takes back the paste, and not the words that were typed just before it.
            view.dispatch(closeHistory(view.state.tr));
            const data = event.clipboardData;
            if (insertPictures(editor, data, hold) || insertSpecialText(editor, data)) event.preventDefault();
            return event.defaultPrevented;
          },
          drop(view, event) {
            if (!view.editable || view.dragging || !event.dataTransfer?.files.length) return false;
            event.preventDefault();
            const at = view.posAtCoords({ left: event.clientX, top: event.clientY });
            if (at) editor.commands.setTextSelection(at.pos);
            if (!insertPictures(editor, event.dataTransfer, hold)) toast("Only pictures can be dropped into a text.");
            return true;
          },
        },
      };
      return [new Plugin({ props })];
    },
  });
