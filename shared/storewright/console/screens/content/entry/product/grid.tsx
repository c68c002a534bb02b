// A product's variants, a row each: photo, price, stock and SKU.

import type { ComponentChildren } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Values } from "../../../../client/http";
import { isObject } from "../../../../drafts/values";
import { Setting } from "../../../../fields/context";
import { Members } from "../../../../fields/control";
import type { Declared } from "../../../../fields/declared";
import { pickImages, replacing, srcOf } from "../../../../fields/media";
import { NumberBox } from "../../../../fields/numbers";
import { type Row, type Rows, useRows } from "../../../../fields/rows";
import { Text } from "../../../../fields/texts";
import { Thumbnail } from "../../../../files/thumbnail";
import { Button } from "../../../../ui/button";
import { Icon } from "../../../../ui/icon";
import { MoreMenu } from "../../../../ui/more-menu";
import { type Stock, StockBox } from "./stock";
import { nameOf, skuOf } from "./variants";

const IN_THE_GRID = ["sku", "options", "price", "compareAt"];

interface Props {
  variants: readonly unknown[];
  /** What the schema says that a variant has. */
  members: readonly Declared[];
  stock: Stock;
  currency: string | undefined;
}

const Cell = ({ heading, children }: { heading: string; children: ComponentChildren }) => (
  <div class="entry-cell">
    <small aria-hidden="true">{heading}</small>
    {children}
  </div>
);

function VariantRow({ list, row, place, members, stock, currency }: Props & { list: Rows; row: Row; place: number }) {
  const { readOnly, schemaId, draft } = useContext(Setting);
  const [isOpen, setOpen] = useState(false);
  const variant: Values = isObject(row.item) ? row.item : {};
  const name = nameOf(variant) || (list.rows.length > 1 ? `Variant ${place + 1}` : "");
  const at = ["variants", place];
  const box = (key: string, kind: string, heading: string) => ({
    field: { kind },
    label: name ? `${heading} of ${name}` : heading,
    value: variant[key],
    at: [...at, key],
    isLabelHidden: true,
  });
  const choosePhoto = async () => {
    const [picture] = await pickImages(members.some(({ key }) => key === "image") ? schemaId : undefined, [
      ...at,
      "image",
    ]);
    if (picture) list.change(row, (now) => isObject(now) && { ...now, image: replacing(now.image, picture) });
  };
  const unit = currency ? ` (${currency})` : "";
  const further = members.filter(({ key }) => !IN_THE_GRID.includes(key));
  const hasProblem = further.some(({ key }) => draft?.problemAt([...at, key]));
  if (hasProblem && !isOpen) setOpen(true);
  return (
    <div class="entry-variant">
      <div class="entry-variant-name">
        <Button
          class="entry-photo"
          aria-label={`Photo of ${name || "this variant"}`}
          disabled={readOnly}
          onClick={choosePhoto}
        >
          {srcOf(variant.image) ? <Thumbnail src={srcOf(variant.image)} /> : <Icon name="files" />}
        </Button>
        <b dir="auto">{name || "One variant"}</b>
      </div>
      <Cell heading={`Price${unit}`}>
        <NumberBox {...box("price", "money", "Price")} />
      </Cell>
      <Cell heading="Former price">
        <NumberBox {...box("compareAt", "money", "Former price")} />
      </Cell>
      <Cell heading="Stock">
        <StockBox stock={stock} sku={skuOf(variant)} name={name} />
      </Cell>
      <Cell heading="SKU">
        <Text {...box("sku", "text", "SKU")} />
      </Cell>
      <div class="entry-variant-menu">
        <MoreMenu label={`More for ${name || "this variant"}`}>
          {further.length > 0 && (
            <Button onClick={() => setOpen(!isOpen)}>{isOpen ? "Hide its details" : "Show its details"}</Button>
          )}
          {!readOnly && place > 0 && <Button onClick={() => list.move(row, -1)}>Move up</Button>}
          {!readOnly && place < list.rows.length - 1 && <Button onClick={() => list.move(row, 1)}>Move down</Button>}
          {!readOnly && <Button onClick={() => list.remove(row)}>Remove this variant</Button>}
        </MoreMenu>
      </div>
      {isOpen && (
        <div class="fields fields-box entry-variant-details">
          <Members fields={further} value={variant} at={at} />
        </div>
      )}
    </div>
  );
}

export function Grid(props: Props) {
  const list = useRows(props.variants, ["variants"]);
  return (
    <div class="entry-variants" ref={list.box}>
      {list.rows.map((row, place) => (
        <VariantRow key={row.key} {...props} list={list} row={row} place={place} />
      ))}
    </div>
  );
}
