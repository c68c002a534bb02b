// Where a message is written: its text, files and clicked parts, and the model that gets it.

import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { newId } from "../client/api";
import { useAction } from "../ui/action";
import { IconButton } from "../ui/button";
import { Icon } from "../ui/icon";
import { toast } from "../ui/toasts";
import { chooseFiles, useDrop } from "../uploads/upload";
import type { Conversation } from "./conversation";
import { chooseModel, idOf, type Models } from "./models";
import { Picture } from "./picture";
import { type UnderWay, underWayIn } from "./under-way";
import { attachmentsOf, type Unsent } from "./unsent";

interface Props {
  conversation: Conversation;
  unsent: Unsent;
  models: Models;
  box: RefObject<HTMLTextAreaElement | null>;
}

export const partName = (text: unknown) => String(text || "A part of the page").slice(0, 60);

export function Composer({ conversation, unsent, models, box }: Props) {
  const { text, regions, files } = unsent.written.value;
  const phase = conversation.phase.value;
  const isBusy = phase === "sending" || phase === "running";
  const stopping = useAction();
  const attach = (added: File[]) =>
    unsent.addFiles(added).catch((error) => {
      conversation.failure.value = error;
    });
  const drop = useDrop(attach);
  const deliver = (message: UnderWay) => {
    const { written } = message;
    const prepare = async () => ({
      message: written.text.trim(),
      regions: written.regions,
      attachments: await attachmentsOf(unsent, written.files),
      ...(await models.choice()),
    });
    return conversation.send(prepare, () => unsent.remove(written), message);
  };
  const send = async () => {
    const written = unsent.written.peek();
    if (!written.text.trim() && !written.files.length) return box.current?.focus();
    if (phase === "running")
      return void toast("The assistant is still working. Send this when it is done, or stop it.");
    await conversation.whenLoaded();
    await deliver({ requestId: newId("req"), written, sentAt: Date.now() });
  };
  useEffect(() => {
    const left = underWayIn(conversation.key);
    if (!left) return;
    void conversation.whenLoaded().then(() => {
      if (box.current && underWayIn(conversation.key)?.requestId === left.requestId) void deliver(left);
    });
  }, [conversation]);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void send();
  };
  const onPaste = ({ clipboardData }: ClipboardEvent) => {
    // Office programs put a picture of the copied text beside it.
    if (clipboardData && !clipboardData.types.includes("text/rtf")) void attach([...clipboardData.files]);
  };
  // Send turns into Stop under the pointer, so a double click counts once.
  const onClick = ({ detail }: MouseEvent) => detail < 2 && (isBusy ? stopping.run(() => conversation.stop()) : send());
  return (
    <div class={`chat-composer ${drop.isOver ? "over" : ""}`} {...drop.handlers}>
      <div class="chat-tags">
        {regions.map((region) => (
          <span key={JSON.stringify(region)} class="chat-tag">
            <Icon name="pointer" />
            <span class="clipped" dir="auto">
              {partName(region.text)}
            </span>
            <IconButton
              icon="close"
              label={`Remove ${partName(region.text)}`}
              onClick={() => unsent.remove({ regions: [region] })}
            />
          </span>
        ))}
        {files.map((file) => (
          <span key={file.id} class="chat-tag">
            {file.type.startsWith("image/") && <Picture id={file.id} alt="" load={() => unsent.contentOf(file)} />}
            <span class="clipped">{file.name}</span>
            <IconButton icon="close" label={`Remove ${file.name}`} onClick={() => unsent.remove({ files: [file] })} />
          </span>
        ))}
      </div>
      <textarea
        ref={box}
        aria-label="Message"
        placeholder="Ask for a change…"
        dir="auto"
        rows={2}
        value={text}
        onInput={(event) => unsent.change({ text: event.currentTarget.value })}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <div class="chat-controls">
        <IconButton
          icon="attach"
          label="Attach files"
          onClick={async () => attach(await chooseFiles({ multiple: true }))}
        />
        {models.chosen && (
          <select
            aria-label="Model"
            value={idOf(models.chosen)}
            onChange={(event) => chooseModel(event.currentTarget.value)}
          >
            {models.options?.map((option) => (
              <option key={idOf(option)} value={idOf(option)}>
                {option.label}
              </option>
            ))}
          </select>
        )}
        <button type="button" class={isBusy ? "chat-send" : "chat-send primary"} onClick={onClick}>
          {isBusy ? "Stop" : "Send"}
        </button>
      </div>
    </div>
  );
}
