// Saves what is typed in the preview. It is drawn apart from the screen, so that leaving the screen loses nothing.

import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { locales } from "../../client/store";
import { type Draft, valueAt } from "../../drafts/draft";
import { isObject } from "../../drafts/values";
import { useHere } from "../../live/presence";
import { Dialog, showDialog } from "../../ui/dialog";
import { Copyable } from "../../ui/form";
import { toast } from "../../ui/toasts";
import { isAsShown, type Source, useSourceDraft } from "./sources";

interface Props {
  source: Source;
  /** All of the page's. They are kept true as the person types, since the page is not loaded again meanwhile. */
  sources: Source[];
  onSaved: () => void;
}

interface Typed {
  text?: string;
  isDone?: boolean;
}

/** Gives the function that takes each new state of the text. */
export function beginTyping(props: Props) {
  const holder = document.createElement("div");
  const typed: Typed = {};
  const onSaved = () => {
    render(null, holder);
    props.onSaved();
  };
  return ({ text = typed.text, isDone }: Typed) => {
    Object.assign(typed, { text, isDone });
    render(<Writer {...props} {...typed} onSaved={onSaved} />, holder);
  };
}

function Writer({ source, sources, text, isDone, onSaved }: Props & Typed) {
  const draft = useSourceDraft(source);
  const begun = useRef<{ release: () => void; isInPlace: boolean; hadCode: boolean }>(undefined);
  useHere(source.path, source.at.join("."));

  useLayoutEffect(() => {
    if (draft.isLoading) return;
    begun.current ??= {
      release: draft.hold(source.at),
      isInPlace: findsItsPlace(source, draft),
      hadCode: draft.state === "waiting",
    };
    const { release, isInPlace, hadCode } = begun.current;
    if (text !== undefined && isInPlace) write(draft, source, sources, text);
    if (!isDone) return;
    if (text !== undefined && !isInPlace) offerBack(text);
    release();
    // Code that is half written is not saved along with it.
    if (hadCode && text !== undefined)
      toast("This template's code has unsaved edits. Your text is saved when they are.", "notice");
    void Promise.resolve(hadCode || draft.flush()).then(onSaved);
  }, [draft.isLoading, text, isDone]);

  // Until the document has loaded, the text is only here.
  const isAtRisk = draft.isLoading && text !== undefined;
  useLayoutEffect(() => {
    if (!isAtRisk) return;
    if (draft.error) toast("What you typed is not saved yet. Keep this tab open: it is tried again.", "notice");
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isAtRisk, draft.error]);
  return null;
}

const lengthOf = (text: string) => [...text].length;
const htmlOf = (draft: Draft) => String(draft.values.html ?? "");

function findsItsPlace(source: Source, draft: Draft) {
  if (source.kind !== "template") return isAsShown(source, draft.values);
  const html = htmlOf(draft);
  if ([...html].slice(source.start).join("").startsWith(source.text)) return true;
  const [before = "", ...after] = html.split(source.text);
  source.start = lengthOf(before);
  return after.length === 1;
}

function write(draft: Draft, source: Source, sources: Source[], text: string) {
  if (source.kind === "template") return writeInTemplate(draft, source, sources, text);
  source.text = text;
  if (source.kind !== "menu") return draft.set(source.at, text);
  // A link with no words of its own shows its page's title in each language, and the others must go on doing so.
  const at = source.at.slice(0, 3);
  const stored = valueAt(draft.values, at);
  const labels = { ...source.labels, ...(isObject(stored) && stored), [String(source.at[3])]: text };
  draft.set(at, locales.value.length > 1 ? labels : text);
}

function writeInTemplate(draft: Draft, source: Source, sources: Source[], text: string) {
  // What is typed is words, never markup or a marker.
  const written = text.replace(/[&<>{}\\]/g, (character) =>
    character === "&" ? "&amp;" : `&#${character.charCodeAt(0)};`,
  );
  const { start = 0 } = source;
  const characters = [...htmlOf(draft)];
  const growth = lengthOf(written) - lengthOf(source.text);
  draft.set(["html"], characters.toSpliced(start, lengthOf(source.text), written).join(""));
  source.text = written;
  for (const other of sources) {
    if (other.path === source.path && other.start !== undefined && other.start > start) other.start += growth;
  }
}

function offerBack(text: string) {
  void showDialog((close) => (
    <Dialog title="This text had just been changed" onClose={close}>
      <p>Someone else changed it before you began, so yours was not saved over theirs. The page now shows theirs.</p>
      <Copyable label="What you typed" value={text} />
    </Dialog>
  ));
}
