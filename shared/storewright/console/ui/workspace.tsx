import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { IconButton } from "./button";
import { place } from "./place";
import "./workspace.css";

const FOLDED = "storewright.assistantFolded";

export interface Pane {
  /** A list is narrow, a chat is wider, and the main pane takes the rest. */
  kind: "list" | "main" | "chat";
  label: string;
  content: ComponentChildren;
}

interface Props {
  panes: Pane[];
  first?: Pane["kind"];
  /** Each new object brings its pane to the front. */
  show?: { kind: Pane["kind"] };
}

/** Panes side by side. A narrow screen shows one, and the others stay drawn, so that nothing in them is lost. */
export function Workspace({ panes, first = "main", show }: Props) {
  const [chosen, choose] = useState(first);
  const open = place.value.parts.join("/");
  useEffect(() => choose((now) => (now === "list" ? "main" : now)), [open]);
  const [isFolded, setFolded] = useState(() => localStorage.getItem(FOLDED) === "true");
  const fold = (wanted: boolean) => {
    localStorage.setItem(FOLDED, String(wanted));
    setFolded(wanted);
  };
  useEffect(() => show && choose(show.kind), [show]);
  const mayFold = panes.at(-1)?.kind === "chat";
  return (
    <div class={`workspace ${mayFold ? (isFolded ? "folded" : "unfolded") : ""}`}>
      <div class="pane-switch">
        {panes.map(({ kind, label }) => (
          <button
            key={kind}
            type="button"
            class="quiet small"
            aria-pressed={kind === chosen}
            onClick={() => choose(kind)}
          >
            {label}
          </button>
        ))}
      </div>
      {panes.map(({ kind, label, content }) => (
        <section key={kind} aria-label={label} class={`pane ${kind}-pane ${kind === chosen ? "chosen" : ""}`}>
          {content}
        </section>
      ))}
      {mayFold && (
        <div class="pane-fold">
          <IconButton
            icon={isFolded ? "chat" : "right"}
            label={isFolded ? "Show the assistant" : "Hide the assistant"}
            onClick={() => fold(!isFolded)}
          />
        </div>
      )}
    </div>
  );
}
