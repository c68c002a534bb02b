// An agent's chat, as a pane of a screen.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { core } from "../client/api";
import { problemOf } from "../client/problems";
import { can } from "../client/store";
import { Button, IconButton } from "../ui/button";
import { Empty } from "../ui/layout";
import { Loading } from "../ui/loaded";
import { route } from "../ui/place";
import { toastProblem } from "../ui/toasts";
import { opening } from "./asking";
import { Composer } from "./composer";
import { Conversation, type Sent } from "./conversation";
import type { Editor } from "./editor";
import { useModels } from "./models";
import { PastChats } from "./past-chats";
import { Transcript } from "./transcript";
import { chatKey, unsentOf } from "./unsent";
import "./chat.css";

export type { Editor };

export interface ChatProps {
  mode: string;
  name: string;
  /** Tells this chat from those of the same agent on other items. */
  item?: string;
  examples?: string[];
  editor: Editor;
  /** A link to a page of the site was clicked in an answer. Without this, the page opens in a new tab. */
  onOpen?: (address: string) => void;
  /** The agent has changed these documents. */
  onChanged?: (paths: string[]) => void;
}

export const Chat = (props: ChatProps) =>
  can("ai.chat") ? (
    <OpenChat key={chatKey(props.mode, props.item)} {...props} />
  ) : (
    <Empty title={props.name}>Your role does not include the assistant. Ask an owner.</Empty>
  );

const openInTab = (address: string) =>
  core("/project/preview", { address }).then(({ url }) => open(url, "_blank", "noopener"), toastProblem);

function OpenChat(props: ChatProps) {
  const { mode, name, examples = [] } = props;
  const key = chatKey(mode, props.item);
  const latest = useRef(props);
  latest.current = props;
  const conversation = useMemo(() => new Conversation(key, () => latest.current), [key]);
  useLayoutEffect(() => conversation.start(), [conversation]);
  const unsent = unsentOf(key);
  const models = useModels();
  const box = useRef<HTMLTextAreaElement>(null);
  const [isListing, setListing] = useState(false);
  const turns = conversation.turns.value;
  const phase = conversation.phase.value;
  const failure = conversation.failure.value;
  const problem = useMemo(() => (failure ? problemOf(failure) : ""), [failure]);

  const reply = (sent: Sent, onDelivered?: () => void) =>
    conversation.send(async () => ({ ...sent, ...(await models.choice()) }), onDelivered);
  const addToMessage = (text: string) => {
    unsent.change({ text: [unsent.written.peek().text, text].filter(Boolean).join("\n\n") });
    box.current?.focus();
  };
  const asked = mode === "code" ? opening.value : "";
  useEffect(() => {
    if (!asked) return;
    opening.value = "";
    conversation.open(undefined);
    let isDelivered = false;
    const noteDelivery = () => {
      isDelivered = true;
    };
    void reply({ message: asked }, noteDelivery).then(() => isDelivered || addToMessage(asked));
  }, [asked]);
  const startAfresh = () => {
    conversation.open(undefined);
    box.current?.focus();
  };

  const cost = turns.reduce((sum, { ending }) => sum + (ending?.usage?.costUsd ?? 0), 0);
  const activity = conversation.isConnected.value ? "Working…" : "Reconnecting…";
  const isBlank = phase === "idle" && !turns.length;
  return (
    <div class="chat">
      <div class="bar">
        <h2 class="clipped">{name}</h2>
        <div class="chat-controls">
          <small role="status">{phase === "sending" || phase === "running" ? activity : dollars(cost)}</small>
          <IconButton icon="history" label="Past chats" onClick={() => setListing(true)} />
          <IconButton icon="plus" label="New chat" onClick={startAfresh} />
        </div>
      </div>
      <Transcript
        turns={turns}
        sessionId={conversation.sessionId.value ?? ""}
        reply={reply}
        open={props.onOpen ?? openInTab}
      >
        {phase === "loading" && !problem && <Loading />}
        {isBlank && (models.options?.length === 0 ? <NoModel /> : <Welcome examples={examples} use={addToMessage} />)}
      </Transcript>
      {problem && (
        <p class="notice bad chat-problem row spread" role="alert">
          {problem}
          {phase === "loading" && <Button onClick={conversation.load}>Try again</Button>}
        </p>
      )}
      <Composer conversation={conversation} unsent={unsent} models={models} box={box} />
      {isListing && <PastChats conversation={conversation} onClose={() => setListing(false)} />}
    </div>
  );
}

function dollars(cost: number) {
  if (!cost) return "";
  return cost < 0.01 ? "Under $0.01" : `$${cost.toFixed(2)}`;
}

const Welcome = ({ examples, use }: { examples: string[]; use: (text: string) => void }) => (
  <Empty
    title="What would you like to change?"
    actions={examples.map((text) => (
      <Button key={text} class="chat-example" onClick={() => use(text)}>
        {text}
      </Button>
    ))}
  >
    Changes go to your working copy, and each can be undone.
  </Empty>
);

const NoModel = () => (
  <Empty
    title="No model is connected yet"
    actions={
      <>
        <a class="button primary" href={route("settings", "keys")}>
          Add a key
        </a>
        <a class="button" href={route("settings", "tokens")}>
          Connect your own assistant
        </a>
      </>
    }
  >
    Add a key from your AI provider, or connect an assistant that you already have, which needs no key.
  </Empty>
);
