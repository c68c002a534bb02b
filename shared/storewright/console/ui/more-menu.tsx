import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { Icon } from "./icon";

/** Buttons and links that are seldom needed, behind one button. */
export function MoreMenu({ label = "More actions", children }: { label?: string; children: ComponentChildren }) {
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const putBesideOpener = () => {
    const box = opener.current?.getBoundingClientRect();
    if (!box || !list.current) return;
    const opensUp = box.bottom > innerHeight * 0.65;
    Object.assign(list.current.style, {
      right: `${Math.max(8, Math.min(innerWidth - box.right, innerWidth - 240))}px`,
      top: opensUp ? "auto" : `${box.bottom + 4}px`,
      bottom: opensUp ? `${innerHeight - box.top + 4}px` : "auto",
    });
  };
  return (
    <>
      <button
        ref={opener}
        type="button"
        class="icon"
        aria-label={label}
        title={label}
        popovertarget={id}
        onClick={putBesideOpener}
      >
        <Icon name="more" />
      </button>
      <div ref={list} id={id} class="more-menu" popover="auto" onClickCapture={() => list.current?.hidePopover()}>
        {children}
      </div>
    </>
  );
}
