// A product's variants, a row each: photo, price, stock and SKU.

import type { ComponentChildren } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import type { Values } from "../../../../client/http";
import { isObject, withValue } from "../../../../drafts/values";
import { Setting } from "../../../../fields/context";
import { Members } from "../../../../fields/control";
import type { Declared } from "../../../../fields/declared";
import { pickImages, replacing, srcOf } from "../../../../fields/media";
import { NumberBox } from "../../../../fields/numbers";
import { type Row, type Rows, useRows } from "../../../../fields/rows";
import { Text } from "../../../../fields/texts";
import { Thumbnail } from "../../../../files/thumbnail";
import { Button } from "../../../../ui/button";
import { Dialog, showDialog } from "../../../../ui/dialog";
import { Icon } from "../../../../ui/icon";
import { MoreMenu } from "../../../../ui/more-menu";
import { toastProblem } from "../../../../ui/toasts";
import { type Stock, StockBox } from "./stock";
import { nameOf, skuOf } from "./variants";

const IN_THE_GRID = ["sku", "options", "price", "compareAt"];

interface Props {
  variants: readonly unknown[];
  /** What the schema says that a variant has. */
  members: readonly Declared[];
  /** The product's pictures, which are offered first. */
  photos: Values[];
  stock: Stock;
  currency: string | undefined;
}

const Cell = ({ heading, children }: { heading: string; children: ComponentChildren }) => (
  <div class="entry-cell">
    <small aria-hidden="true">{heading}</small>
    {children}
  </div>
);

/** Gives null for no photo. */
const chooseAmong = (photos: Values[], name: string, pickOther: () => Promise<Values | undefined>) =>
  showDialog<Values | null>((close) => {
    const other = async () => {
      const picture = await pickOther();
      if (picture) close(picture);
    };
    const footer = (
      <>
        <Button onClick={other}>Choose another picture</Button>
        <Button onClick={() => close(null)}>No photo</Button>
      </>
    );
    return (
      <Dialog title={`Photo of ${name || "this variant"}`} onClose={close} footer={footer}>
        <div class="fields-gallery">
          {photos.map((photo, place) => (
            <Button
              key={srcOf(photo)}
              class="fields-picture entry-photo-choice"
              aria-label={`Photo ${place + 1}`}
              onClick={() => close(photo)}
            >
              <Thumbnail src={srcOf(photo)} />
            </Button>
          ))}
        </div>
      </Dialog>
    );
  });

function VariantRow({
  list,
  row,
  place,
  members,
  stock,
  currency,
  photos,
}: Props & { list: Rows; row: Row; place: number }) {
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
    const sizedBy = members.some(({ key }) => key === "image") ? schemaId : undefined;
    const pickOther = async () => (await pickImages(sizedBy, [...at, "image"]))[0];
    const picture = await (photos.length ? chooseAmong(photos, name, pickOther) : pickOther());
    if (picture === undefined) return;
    list.change(row, (now) => withValue(now, ["image"], picture ? replacing(undefined, picture) : undefined));
  };
  const formerSku = useRef("");
  const enterSku = () => {
    formerSku.current ||= skuOf(variant);
  };
  const leaveSku = () => {
    if (!skuOf(variant)) return;
    stock.follow(formerSku.current, skuOf(variant)).catch(toastProblem);
    formerSku.current = "";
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
      <Cell heading="SKU">
        <div onFocusIn={enterSku} onFocusOut={leaveSku}>
          <Text {...box("sku", "text", "SKU")} />
        </div>
      </Cell>
      <Cell heading="Stock">
        <StockBox stock={stock} sku={skuOf(variant)} name={name} />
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
