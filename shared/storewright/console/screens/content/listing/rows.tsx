// One page of a listing.

import { useState } from "preact/hooks";
import { idOf, type Listed, pictureOf, titleOf } from "../../../entries/summary";
import { Thumbnail } from "../../../files/thumbnail";
import { useAction } from "../../../ui/action";
import { IconButton } from "../../../ui/button";
import { route } from "../../../ui/place";
import { Cell } from "./cell";
import type { Layout, ListedField } from "./layout";
import type { Selection } from "./selection";
import { StockCell, useStockTotals } from "./stock";

export interface Ordering {
  /** The place, in the whole collection, of this page's first row. */
  start: number;
  total: number;
  move: (id: string, position: number) => Promise<void>;
}

interface Props {
  collection: string;
  locale: string;
  entries: Listed[];
  layout: Layout;
  selection: Selection;
  /** Given, the rows can be moved. */
  ordering?: Ordering;
  onOpen: (id: string) => void;
}

const alignment = ({ kind }: ListedField) => (kind === "number" || kind === "money" ? "number" : undefined);

export function Rows({ collection, locale, entries, layout, selection, ordering, onOpen }: Props) {
  const [dragged, setDragged] = useState<string>();
  const { run } = useAction();
  const ticked = entries.filter(({ path }) => selection.has(idOf(path))).length;
  const hasPictures = entries.some((entry) => pictureOf(entry, layout.pictureKeys));
  const isShop = collection === "products" && layout.currency !== undefined;
  const stock = useStockTotals(isShop ? entries.map(({ path }) => idOf(path)) : []);
  const dragging = (id: string, index: number) =>
    ordering && {
      draggable: true,
      onDragStart: () => setDragged(id),
      onDragEnd: () => setDragged(undefined),
      onDragOver: (event: DragEvent) => dragged && event.preventDefault(),
      onDrop(event: DragEvent) {
        event.preventDefault();
        if (dragged && dragged !== id) void run(() => ordering.move(dragged, ordering.start + index));
      },
    };
  const mover = ({ start, total, move }: Ordering, entry: Listed, index: number, way: "up" | "down") => {
    const position = start + index + (way === "up" ? -1 : 1);
    const isPossible = position >= 0 && position < total;
    return (
      <IconButton
        icon={way}
        label={`Move ${titleOf(entry)} ${way}`}
        aria-disabled={!isPossible}
        onClick={() => isPossible && move(idOf(entry.path), position)}
      />
    );
  };
  const row = (entry: Listed, index: number) => {
    const id = idOf(entry.path);
    const notes = [
      ...layout.subtitleKeys.map((key) => entry.values[key]),
      !entry.path.startsWith(`${locale}/`) && "Not translated",
    ].filter((note) => note && typeof note === "string");
    return (
      <tr key={id} class={selection.has(id) || dragged === id ? "ticked" : undefined} {...dragging(id, index)}>
        <td class="listing-tick">
          <label>
            <input
              type="checkbox"
              aria-label={`Select ${titleOf(entry)}`}
              checked={selection.has(id)}
              onClick={(event) => selection.tickRow(id, event.currentTarget.checked, event.shiftKey)}
            />
          </label>
        </td>
        <td class="listing-title">
          <a href={route("content", collection, locale, id)} data-id={id} draggable={false} onClick={() => onOpen(id)}>
            {hasPictures && <Thumbnail src={pictureOf(entry, layout.pictureKeys)} />}
            <span>
              <bdi>{titleOf(entry)}</bdi>
              {notes.length > 0 && <small>{notes.join(" · ")}</small>}
            </span>
          </a>
        </td>
        {isShop && <StockCell left={stock?.get(id)} />}
        {layout.columns.map((field) => (
          <td key={field.key} class={alignment(field)} data-kind={field.kind}>
            <Cell entry={entry} field={field} currency={layout.currency} />
          </td>
        ))}
        {ordering && (
          <td class="listing-move">
            {mover(ordering, entry, index, "up")}
            {mover(ordering, entry, index, "down")}
          </td>
        )}
      </tr>
    );
  };
  return (
    <div class="table listing-rows">
      <table aria-label="Entries">
        <thead>
          <tr>
            <th class="listing-tick">
              <label>
                <input
                  type="checkbox"
                  aria-label="Select this page"
                  checked={ticked === entries.length}
                  indeterminate={ticked > 0 && ticked < entries.length}
                  onChange={(event) => selection.tickPage(event.currentTarget.checked)}
                />
              </label>
            </th>
            <th class="listing-title">Title</th>
            {isShop && (
              <th class="number" data-kind="stock">
                Stock
              </th>
            )}
            {layout.columns.map((field) => (
              <th key={field.key} class={alignment(field)} data-kind={field.kind}>
                {field.label}
              </th>
            ))}
            {ordering && <th class="listing-move">Order</th>}
          </tr>
        </thead>
        <tbody>{entries.map(row)}</tbody>
      </table>
    </div>
  );
}
