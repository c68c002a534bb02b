import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  summary: ComponentChildren;
  class: string;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** A `<details>` whose inside is drawn, and so loaded, only while it is open. */
export function Opening({ summary, startsOpen = false, children, ...rest }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details {...rest} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
