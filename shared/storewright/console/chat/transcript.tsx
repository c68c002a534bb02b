// Draws a chat's turns, and stays at their end unless the person has scrolled away.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { core } from "../client/api";
import { isRefusal } from "../client/http";
import { plainly } from "../client/problems";
import { useQuery } from "../live/query";
import { Frame } from "../preview/frame";
import { ChangeCard } from "../review/change";
import { Button } from "../ui/button";
import { Icon } from "../ui/icon";
import { PastCard, WaitingCard } from "./card";
import { partName } from "./composer";
import type { Sent } from "./conversation";
import { SessionPicture } from "./picture";
import { Said } from "./said";
import { Step } from "./step";
import { cardOf, exchangesOf, isSpoken, type Turn } from "./turns";

const ENDINGS: Record<string, string> = {
  truncated: "The turn reached a limit before it was done.",
  interrupted: "The turn was interrupted. Nothing is lost.",
  aborted: "Stopped. What was already written stays.",
  paused: "The turn is waiting for this screen.",
};

interface Shared {
  sessionId: string;
  /** Answers a card or, given nothing, continues. */
  reply: (sent: Sent) => void;
  open: (address: string) => void;
}

export function Transcript({ turns, children, ...shared }: Shared & { turns: Turn[]; children: ComponentChildren }) {
  const log = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const lastTop = useRef(0);
  const keepAtEnd = () => isAtEnd.current && log.current?.scrollTo(0, log.current.scrollHeight);
  useLayoutEffect(() => {
    const resizing = new ResizeObserver(keepAtEnd);
    for (const each of [log.current, log.current?.firstElementChild]) if (each) resizing.observe(each);
    return () => resizing.disconnect();
  }, []);
  const onScroll = () => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = log.current ?? {};
    // Only a move upwards leaves the end: more may have come in since the last scroll to it.
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < 60 || (isAtEnd.current && scrollTop >= lastTop.current);
    lastTop.current = scrollTop;
  };
  useLayoutEffect(() => {
    isAtEnd.current = true;
    keepAtEnd();
  }, [turns.length]);
  // What the person opens stays where it is.
  const onToggle = ({ target }: MouseEvent) => {
    if (target instanceof Element && target.closest("summary")) isAtEnd.current = false;
  };
  const reply = (sent: Sent) => {
    // The button is about to go, and would take the focus with it.
    log.current?.focus({ preventScroll: true });
    shared.reply(sent);
  };
  const nextOf = new Map(turns.map((turn, at) => [turn, turns[at + 1]]));
  return (
    <div
      ref={log}
      class="chat-log"
      role="log"
      aria-label="Conversation"
      tabIndex={0}
      onScroll={onScroll}
      onClickCapture={onToggle}
    >
      <div class="chat-turns">
        {children}
        {exchangesOf(turns).map((exchange) => {
          const last = exchange.at(-1);
          const isUnderWay = last && !nextOf.get(last) && (!last.ending || isWaiting(last));
          const changeId = exchange.findLast(({ ending }) => ending?.changeId)?.ending?.changeId;
          return (
            <div key={exchange[0]?.turnId} class="chat-exchange">
              {exchange.map((turn) => (
                <ShownTurn key={turn.turnId} {...shared} reply={reply} turn={turn} next={nextOf.get(turn)} />
              ))}
              {changeId && !isUnderWay && <Change changeId={changeId} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}

/** An interrupted turn names a change that it may not have made. */
function Change({ changeId }: { changeId: string }) {
  const { data, error } = useQuery(changeId, () => core("/project/changes/describe", { changeId }), []);
  return data || (error && !isRefusal(error, "not_found")) ? <ChangeCard changeId={changeId} /> : null;
}

const isWaiting = (turn: Turn) => turn.ending?.type === "done" && turn.ending.status === "paused" && cardOf(turn);

function ShownTurn({ turn, next, sessionId, reply, open }: Shared & { turn: Turn; next: Turn | undefined }) {
  const { items, ending, warning } = turn;
  const drawn = items.map((item, at) => {
    // Items are only ever added at the end, so their places are their keys.
    const key = `${at}.${item.type}`;
    switch (item.type) {
      case "text":
        return <Said key={key} text={item.text} isWhole={Boolean(ending) || at < items.length - 1} open={open} />;
      case "reasoning":
        return (
          <details key={key} class="chat-reasoning">
            <summary>Reasoning</summary>
            <div class="chat-plain">{item.text}</div>
          </details>
        );
      case "tool":
        return <Step key={key} call={item} isLive={!ending} sessionId={sessionId} />;
      case "design":
        return (
          <div key={key} class="chat-specimen">
            <Frame html={item.html} label="Design preview" width={900} />
          </div>
        );
      case "interactive":
        if (next) return <PastCard key={key} card={item} next={next} />;
        // The server takes an answer only once the turn has ended.
        if (!ending) return null;
        return (
          <WaitingCard key={key} card={item} answer={(value) => reply({ answer: { callId: item.callId, value } })} />
        );
      default:
        return null;
    }
  });
  const status = ending?.type === "error" ? "error" : ending?.status;
  const why =
    status && status !== "done" && !isWaiting(turn) && (ending?.message || ENDINGS[status] || ENDINGS.interrupted);
  return (
    <>
      {isSpoken(turn) && <Message turn={turn} sessionId={sessionId} />}
      {warning && <small>{warning}</small>}
      {drawn}
      {why && <p class={status === "error" && !next ? "notice bad" : "notice"}>{plainly(why)}</p>}
      {why && !next && status !== "aborted" && (
        <div class="row">
          <Button class="primary" onClick={() => reply({})}>
            Continue
          </Button>
        </div>
      )}
    </>
  );
}

function Message({ turn: { message, files, parts = [] }, sessionId }: { turn: Turn; sessionId: string }) {
  return (
    <div class="chat-mine">
      {message && (
        <div class="chat-plain" dir="auto">
          {message}
        </div>
      )}
      {parts.map((text, at) => (
        <small key={`${at}.${text}`} dir="auto">
          <Icon name="pointer" /> {partName(text)}
        </small>
      ))}
      {files.map(({ name, blob, mimeType }, at) => (
        <div key={`${at}.${name}`}>
          {blob && mimeType?.startsWith("image/") && (
            <SessionPicture sessionId={sessionId} name={blob.split("/").at(-1) ?? ""} alt={name || "Attachment"} />
          )}
          <small>
            <Icon name="attach" /> {name || "Attachment"}
          </small>
        </div>
      ))}
    </div>
  );
}
