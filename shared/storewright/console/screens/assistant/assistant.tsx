// The agent that can change anything, beside the page.

import { attachPart } from "../../chat/asking";
import { useChatBesidePreview } from "../../chat/beside-preview";
import { Chat } from "../../chat/chat";
import { Preview, regionOf } from "../../preview/preview";
import { Workspace } from "../../ui/workspace";

const EXAMPLES = [
  "Add a team section with three people and a page for each",
  "Give the site a new look",
  "Check the site and fix what you find",
];

export function Assistant() {
  const { preview, chat, pane, shown } = useChatBesidePreview("chat");
  const context = () => ({ address: shown.current?.address, path: shown.current?.path });
  return (
    <Workspace
      first="chat"
      show={pane}
      panes={[
        {
          kind: "chat",
          label: "Assistant",
          content: <Chat mode="code" name="Assistant" examples={EXAMPLES} editor={{ context }} {...chat} />,
        },
        {
          kind: "main",
          label: "Preview",
          content: <Preview {...preview} onPick={(picked) => attachPart("code", regionOf(picked))} />,
        },
      ]}
    />
  );
}
