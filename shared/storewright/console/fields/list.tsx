import { useState } from "preact/hooks";
import { isObject, valueAt } from "../drafts/values";
import { Button } from "../ui/button";
import { Icon } from "../ui/icon";
import { words } from "../ui/words";
import { asList, asText, type ControlProps, useControl } from "./context";
import { Control } from "./control";
import { blankOf, type DeclaredValue, itemOf, kindOf } from "./declared";
import { Group } from "./labelled";
import { Gallery } from "./media";
import { chooseElement } from "./placement";
import { type Row, RowButtons, type Rows, useRows } from "./rows";
import { Tags } from "./tags";

const MOST_ROWS_OPEN = 3;

/** The words by which a closed row is known: its first text. */
function gistOf(item: unknown, field: DeclaredValue): string {
  if (field.kind === "element") {
    return [words(asText(valueAt(item, ["id"]))), gistOf(valueAt(item, ["data"]), { kind: "object" })]
      .filter(Boolean)
      .join(": ");
  }
  const keys = field.fields?.map(({ key }) => key) ?? Object.keys(isObject(item) ? item : {});
  return ["title", "heading", "name", ...keys].map((key) => asText(valueAt(item, [key]))).find(Boolean) ?? "";
}

function FoldingRow({ list, row, startsOpen, ...props }: ControlProps & { list: Rows; row: Row; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const { problem } = useControl(props);
  if (problem && !isOpen) setOpen(true);
  return (
    <div class="fields-fold">
      <div class="fields-line">
        <button type="button" class="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={isOpen ? "down" : "right"} />
          <span class="clipped" dir="auto">
            {gistOf(row.item, props.field) || props.label}
          </span>
        </button>
        <RowButtons list={list} row={row} name={props.label} />
      </div>
      {isOpen && <Control {...props} isLabelHidden />}
    </div>
  );
}

function RowList(props: ControlProps) {
  const { readOnly } = useControl(props);
  const list = useRows(asList(props.value), props.at);
  const [firstRows] = useState(list.rows);
  const fieldFor = (item: unknown) => itemOf(props.field) ?? { kind: kindOf(item), isUndeclared: true };
  const add = async () => {
    const field = fieldFor(list.rows.at(-1)?.item);
    const item = field.kind === "element" ? await chooseElement(props.at.at(-1) === "sections") : blankOf(field);
    if (item !== undefined) list.add(item);
  };
  return (
    <Group {...props}>
      <div class="fields-rows" ref={list.box}>
        {list.rows.map((row, place) => {
          const item = {
            field: fieldFor(row.item),
            label: `${props.label} ${place + 1}`,
            value: row.item,
            at: [...props.at, place],
          };
          const isNew = !firstRows.some(({ key }) => key === row.key);
          const isShort = firstRows.length <= MOST_ROWS_OPEN && item.field.kind !== "element";
          return ["object", "element"].includes(item.field.kind) ? (
            <FoldingRow key={row.key} {...item} list={list} row={row} startsOpen={isNew || isShort} />
          ) : (
            <div key={row.key} class="fields-row">
              <Control {...item} isLabelHidden />
              <RowButtons list={list} row={row} name={item.label} />
            </div>
          );
        })}
      </div>
      {!readOnly && (
        <Button class="small fields-add" aria-label={`Add to ${props.label}`} onClick={add}>
          <Icon name="plus" />
          Add
        </Button>
      )}
    </Group>
  );
}

export function List(props: ControlProps) {
  const kind = itemOf(props.field)?.kind;
  const areTags =
    kind === "text" && props.at.at(-1) === "tags" && asList(props.value).every((each) => typeof each === "string");
  if (areTags) return <Tags {...props} />;
  return kind === "image" ? <Gallery {...props} /> : <RowList {...props} />;
}
