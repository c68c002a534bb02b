// The assistant beside a piece of code. It works on what the person sees, saved or not.

import { useRef } from "preact/hooks";
import { Chat } from "../../chat/chat";
import { read } from "../../client/api";
import type { Values } from "../../client/http";
import { same, useDraft } from "../../drafts/draft";
import { toastProblem } from "../../ui/toasts";

const TOLD_KEYS = {
  element: ["name", "html", "css", "js", "sample"],
  template: ["name", "subject", "data", "sample"],
};

interface Props {
  mode: keyof typeof TOLD_KEYS;
  id: string;
  path: string;
  name: string;
  example: string;
}

export function CodeAssistant({ mode, id, path, name, example }: Props) {
  const current = useDraft(path, { isManual: true });
  const draft = useRef(current);
  draft.current = current;
  const asked = useRef<{ stored: Values; unsaved: Values }>({ stored: {}, unsaved: {} });

  const noteStored = async () => {
    asked.current.stored = (await read(path)) ?? {};
  };
  const context = () => {
    const { unsaved, values } = draft.current;
    const keys = TOLD_KEYS[mode].filter((key) => unsaved.includes(key));
    asked.current.unsaved = Object.fromEntries(keys.map((key) => [key, values[key]]));
    return { [`${mode}Id`]: id, ...asked.current.unsaved };
  };
  /** What the assistant wrote was made from these edits, and takes their place. Whatever was typed since stays. */
  const dropUsedEdits = async () => {
    const { stored, unsaved } = asked.current;
    const written = (await read(path)) ?? {};
    const isUsed = (key: string) => !same(written[key], stored[key]) && same(draft.current.values[key], unsaved[key]);
    await draft.current.discard(Object.keys(unsaved).filter(isUsed));
  };
  return (
    <Chat
      mode={mode}
      item={id}
      name={name}
      examples={[example]}
      editor={{ context, save: noteStored }}
      onChanged={(paths) => paths.includes(path) && dropUsedEdits().catch(toastProblem)}
    />
  );
}
