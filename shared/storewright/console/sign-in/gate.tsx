import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import "./sign-in.css";

/** The card in which every page outside the console itself stands. */
export function Gate({
  title,
  lead,
  children,
}: {
  title: string;
  lead?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), [title]);
  return (
    <div class="gate">
      <header>
        <img src="console/mark.svg" alt="" width="28" height="28" />
        Storewright
      </header>
      <main class="card">
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {lead && <p class="lead">{lead}</p>}
        {children}
      </main>
    </div>
  );
}
