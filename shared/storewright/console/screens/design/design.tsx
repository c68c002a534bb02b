// The design's tokens, beside the page that they style and the design agent.

import { useChatBesidePreview } from "../../chat/beside-preview";
import { Chat } from "../../chat/chat";
import { Preview } from "../../preview/preview";
import { Workspace } from "../../ui/workspace";
import { Tokens } from "./tokens";
import "./design.css";

const EXAMPLES = ["Help me choose a new look", "Make the colours warmer"];
const EDITOR = { context: () => ({}) };

export function Design() {
  const { preview, chat, pane } = useChatBesidePreview("list");
  return (
    <div class="design">
      <Workspace
        first="list"
        show={pane}
        panes={[
          { kind: "list", label: "Style", content: <Tokens /> },
          { kind: "main", label: "Preview", content: <Preview {...preview} /> },
          {
            kind: "chat",
            label: "Assistant",
            content: <Chat mode="design" name="Design assistant" examples={EXAMPLES} editor={EDITOR} {...chat} />,
          },
        ]}
      />
    </div>
  );
}
