// Short notes over the screen. They show inside the topmost dialog, since a modal one covers all else.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { problemOf } from "../client/problems";
import { Icon } from "./icon";

interface Toast {
  message: ComponentChildren;
  tone?: "bad" | "notice";
}

const toasts = signal<Toast[]>([]);

/** A failure stays until it is closed. Gives the function that removes the note sooner. */
export function toast(message: ComponentChildren, tone?: Toast["tone"]) {
  const note = { message, tone };
  toasts.value = [...toasts.value.filter((each) => each.message !== message).slice(-2), note];
  if (tone !== "bad") setTimeout(() => dismiss(note), tone || typeof message !== "string" ? 12_000 : 4000);
  return () => dismiss(note);
}

export const toastProblem = (error: unknown) => void toast(problemOf(error), "bad");

function dismiss(note: Toast) {
  toasts.value = toasts.value.filter((each) => each !== note);
}

export const Toasts = () => (
  <div class="toasts" role="status">
    {toasts.value.map((note) => (
      <div class={`toast ${note.tone ?? ""}`} key={note}>
        <span>{note.message}</span>
        {note.tone && (
          <button type="button" class="icon" aria-label="Dismiss" onClick={() => dismiss(note)}>
            <Icon name="close" />
          </button>
        )}
      </div>
    ))}
  </div>
);
