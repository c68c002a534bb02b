// A short list of things that are each edited in a dialog, and may be put in order.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "../../../ui/button";
import "./parts.css";

export interface Row {
  key: string;
  title: string;
  detail?: ComponentChildren;
  /** Badges, and buttons of its own. */
  extra?: ComponentChildren;
  edit?: () => unknown;
  remove?: () => unknown;
  move?: (by: number) => unknown;
}

export function Rows({ label, rows, none }: { label: string; rows: Row[]; none?: string }) {
  const list = useRef<HTMLUListElement>(null);
  const focused = document.activeElement;
  const hadFocus = list.current?.contains(focused);
  useLayoutEffect(() => {
    // A browser drops the focus of a row that moves or goes.
    if (!hadFocus || document.activeElement !== document.body) return;
    (focused instanceof HTMLElement && focused.isConnected ? focused : list.current)?.focus();
  });
  if (!rows.length) return none ? <p class="muted">{none}</p> : null;
  return (
    <ul ref={list} class="settings-rows" aria-label={label} tabIndex={-1}>
      {rows.map(({ key, title, detail, extra, edit, remove, move }, place) => (
        <li key={key}>
          <div>
            <b>
              <bdi>{title}</bdi>
            </b>
            {detail && <small>{detail}</small>}
          </div>
          <div class="row">
            {extra}
            {move &&
              rows.length > 1 &&
              (["up", "down"] as const).map((way) => {
                const by = way === "up" ? -1 : 1;
                const isAtEnd = !rows[place + by];
                return (
                  <IconButton
                    key={way}
                    icon={way}
                    label={`Move ${title} ${way}`}
                    aria-disabled={isAtEnd}
                    onClick={() => isAtEnd || move(by)}
                  />
                );
              })}
            {edit && (
              <Button class="small" aria-label={`Edit ${title}`} onClick={edit}>
                Edit
              </Button>
            )}
            {remove && <IconButton icon="trash" label={`Remove ${title}`} onClick={remove} />}
          </div>
        </li>
      ))}
    </ul>
  );
}
