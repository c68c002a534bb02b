// Ties a chat to the preview beside it. The page is in the address, so that a reload keeps it.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Page, PreviewProps } from "../preview/preview";
import { place, setQuery } from "../ui/place";
import type { Pane } from "../ui/workspace";
import { changedPage } from "./changed-page";

export function useChatBesidePreview(first: Pane["kind"]) {
  const { page: address = "/", entry } = place.value.query;
  const shown = useRef<Page>(undefined);
  const [pane, showPane] = useState({ kind: first });
  const isOpen = useRef(true);
  useEffect(
    () => () => {
      isOpen.current = false;
    },
    [],
  );
  const visit = (page: string) => setQuery({ page, entry: undefined });
  const preview: PreviewProps = {
    target: entry ? { path: entry } : { address },
    onNavigate: (page) => visit(page.address),
    onShown: (page) => {
      shown.current = page;
    },
  };
  const onOpen = (page: string) => {
    visit(page);
    showPane({ kind: "main" });
  };
  const onChanged = async (paths: string[]) => {
    const path = await changedPage(paths, shown.current?.path ?? undefined);
    if (path && isOpen.current) setQuery({ page: undefined, entry: path });
  };
  return { preview, chat: { onOpen, onChanged }, pane, shown };
}
