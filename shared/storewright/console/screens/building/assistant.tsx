// The assistant beside a piece of code. It works on what the person sees, saved or not.

import { useLayoutEffect, useRef } from "preact/hooks";
import { Chat } from "../../chat/chat";
import type { Values } from "../../client/http";
import { same, useDraft } from "../../drafts/draft";

interface Props {
  mode: "element" | "template";
  id: string;
  path: string;
  name: string;
  example: string;
}

export function CodeAssistant({ mode, id, path, name, example }: Props) {
  const draft = useDraft(path, { isManual: true });
  const latest = useRef(draft);
  latest.current = draft;
  const sent = useRef<Values>({});
  const context = () => {
    const { unsaved, values } = latest.current;
    sent.current = Object.fromEntries(unsaved.map((key) => [key, values[key]]));
    return { [`${mode}Id`]: id, ...sent.current };
  };
  return <Chat mode={mode} item={id} name={name} examples={[example]} editor={{ context }} />;
}
