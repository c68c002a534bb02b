// The questions that the rich-text editor asks. Each acts on the selection as it is when the answer comes.

import type { Editor } from "@tiptap/core";
import { NodeSelection } from "@tiptap/pm/state";
import { useState } from "preact/hooks";
import { Problem } from "../../client/problems";
import { pickFiles } from "../../files/picker";
import { Button } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Choice, Field, textOf } from "../../ui/form";
import { parseInertly } from "./inert";
import { addressOf } from "./links";
import { type Attributes, changed, embedTree, find, type Tree, tree, wordsOf } from "./markup";
import { keptOf } from "./schema";

export function selected({ state: { selection } }: Editor, name: string) {
  return selection instanceof NodeSelection && selection.node.type.name === name ? selection.node : undefined;
}

export const linkAt = (editor: Editor): Attributes | undefined => editor.getAttributes("link").kept;

function AddressField({ first = "", hint }: { first?: string; hint: string }) {
  const [address, setAddress] = useState(first);
  const choose = async () => setAddress((await pickFiles({}))[0]?.src ?? address);
  return (
    <>
      <Field label="Address" hint={hint}>
        <input name="address" required dir="ltr" value={address} onInput={(e) => setAddress(e.currentTarget.value)} />
      </Field>
      <div>
        <Button class="small" onClick={choose}>
          Choose a file
        </Button>
      </div>
    </>
  );
}

export async function editLink(editor: Editor) {
  const link = linkAt(editor);
  const needsWords = !link && editor.state.selection.empty;
  const answer = await ask({
    title: "Link",
    verb: link ? "Save link" : "Add link",
    body: (
      <>
        <AddressField first={link?.href} hint="A page such as /about, a website, or an e-mail address." />
        {needsWords && (
          <Field label="Words to show">
            <input name="words" dir="auto" />
          </Field>
        )}
        <Choice name="newTab" label="Open in a new tab" defaultChecked={link?.target === "_blank"} />
      </>
    ),
    onSubmit(fields) {
      const otherTarget = link?.target === "_blank" ? undefined : link?.target;
      const target = fields.has("newTab") ? "_blank" : otherTarget;
      const kept = changed(link ?? {}, { href: addressOf(textOf(fields, "address")), target });
      return { kept, text: textOf(fields, "words") || textOf(fields, "address") };
    },
  });
  if (!answer) return;
  const { kept, text } = answer;
  const chain = editor.chain().focus();
  if (needsWords) chain.insertContent({ type: "text", text, marks: [{ type: "link", attrs: { kept } }] }).run();
  else if (link) chain.extendMarkRange("link").setMark("link", { kept }).run();
  else chain.setMark("link", { kept }).run();
}

export async function addPictures(editor: Editor) {
  const files = await pickFiles({ imagesOnly: true, multiple: true });
  const pictures = files.map(({ src, value }) => {
    const kept = changed({ src }, { alt: value.alt ? String(value.alt) : undefined });
    return { type: "picture", attrs: { kept } };
  });
  if (pictures.length) editor.chain().focus().insertContent(pictures).run();
}

const askForWords = (title: string, label: string, first: string | undefined, hint?: string) =>
  ask({
    title,
    verb: "Save",
    body: (
      <Field label={label} hint={hint}>
        <input name="words" dir="auto" defaultValue={first} />
      </Field>
    ),
    onSubmit: (fields) => textOf(fields, "words"),
  });

export async function describePicture(editor: Editor) {
  const picture = selected(editor, "picture");
  if (!picture) return;
  const hint = "What it shows, for people who cannot see it and for search engines. Leave it empty for a decoration.";
  const alt = await askForWords("Describe the picture", "Alt text", keptOf(picture).alt, hint);
  // Its upload may have ended meanwhile.
  const now = selected(editor, "picture");
  if (alt === undefined || !now) return;
  editor.view.dispatch(editor.state.tr.setNodeAttribute(editor.state.selection.from, "kept", { ...keptOf(now), alt }));
  editor.commands.focus();
}

export async function captionTable(editor: Editor) {
  const before: Tree[] = editor.getAttributes("table").preamble ?? [];
  const caption = before.find(({ tag }) => tag === "caption");
  const words = await askForWords("Caption of the table", "Caption", wordsOf(caption));
  if (words === undefined || words === wordsOf(caption)) return;
  const others = before.filter((each) => each !== caption);
  const preamble = words ? [tree("caption", caption?.attributes, [words]), ...others] : others;
  editor.chain().focus().updateAttributes("table", { preamble }).run();
}

function embedAddress(typed: string) {
  const framed = typed.startsWith("<") && parseInertly(typed).querySelector("iframe")?.getAttribute("src");
  const address = addressOf(framed || typed);
  if (/^(https?:|\/\/|\/files\/)/i.test(address)) return address;
  throw new Problem("Paste the address of a YouTube or Vimeo video or of a map, or choose a video or audio file.");
}

export async function editEmbed(editor: Editor) {
  const before: Tree | undefined = selected(editor, "embed")?.attrs.tree;
  const link = before && find(before, "a");
  const title = wordsOf(link) === link?.attributes.href ? "" : wordsOf(link);
  const embed = await ask({
    title: "Video, map or audio",
    verb: before ? "Save" : "Add",
    body: (
      <>
        <AddressField
          first={link?.attributes.href}
          hint="From YouTube, Vimeo, Google Maps or OpenStreetMap, or a file. Any other address is shown as a link."
        />
        <Field label="Title">
          <input name="title" dir="auto" defaultValue={title} />
        </Field>
        <Field label="Caption">
          <input name="caption" dir="auto" defaultValue={wordsOf(before && find(before, "figcaption"))} />
        </Field>
      </>
    ),
    onSubmit: (fields) =>
      embedTree(embedAddress(textOf(fields, "address")), textOf(fields, "title"), textOf(fields, "caption")),
  });
  if (!embed) return;
  const attrs = { tree: { ...embed, attributes: before?.attributes ?? embed.attributes } };
  editor.chain().focus().insertContent({ type: "embed", attrs }).run();
}
