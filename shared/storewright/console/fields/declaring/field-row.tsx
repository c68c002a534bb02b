import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "../../ui/button";
import "./declaring.css";

interface Props {
  name: string;
  detail: string;
  /** Its place in the list. */
  index: number;
  count: number;
  onEdit: (() => unknown) | undefined;
  onMove: (step: number) => unknown;
  onRemove: (() => unknown) | undefined;
  children?: ComponentChildren;
}

/** One field in a list of them. Without `onEdit` it is only shown. */
export function FieldRow({ name, detail, index, count, onEdit, onMove, onRemove, children }: Props) {
  const mover = useRef<Element>(null);
  // A row that is moved in the page loses the focus.
  useLayoutEffect(() => {
    if (mover.current instanceof HTMLElement && document.activeElement === document.body) mover.current.focus();
    mover.current = null;
  }, [index]);
  const move = (step: number) => {
    mover.current = document.activeElement;
    return index + step >= 0 && index + step < count && onMove(step);
  };
  return (
    <li>
      <div class="declared-row">
        <div class="row">
          <Button class="link" aria-label={`Edit ${name}`} disabled={!onEdit} onClick={() => onEdit?.()}>
            <b dir="auto">{name}</b>
          </Button>
          <small>{detail}</small>
        </div>
        {onEdit && (
          <>
            <IconButton icon="up" label={`Move ${name} up`} aria-disabled={index === 0} onClick={() => move(-1)} />
            <IconButton
              icon="down"
              label={`Move ${name} down`}
              aria-disabled={index === count - 1}
              onClick={() => move(1)}
            />
            <IconButton icon="trash" label={`Remove ${name}`} disabled={!onRemove} onClick={() => onRemove?.()} />
          </>
        )}
      </div>
      {children}
    </li>
  );
}
