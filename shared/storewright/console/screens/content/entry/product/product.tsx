// What only a product has: photos, variants with their prices and stock, and tax.

import { useContext, useRef, useState } from "preact/hooks";
import { core, write } from "../../../../client/api";
import { isRefusal, type Values } from "../../../../client/http";
import { Problem } from "../../../../client/problems";
import { can, locales } from "../../../../client/store";
import { type At, isObject, withValue } from "../../../../drafts/values";
import { asList, Setting } from "../../../../fields/context";
import { type Declared, itemOf } from "../../../../fields/declared";
import { Fields, Slot } from "../../../../fields/form";
import { Marks, ProblemText } from "../../../../fields/labelled";
import { numberIn, useCurrency } from "../../../../fields/numbers";
import { Button } from "../../../../ui/button";
import { ask } from "../../../../ui/dialog";
import { Choice, Field, textOf } from "../../../../ui/form";
import { Card } from "../../../../ui/layout";
import { route } from "../../../../ui/place";
import { toastProblem } from "../../../../ui/toasts";
import { counted, languageName } from "../../../../ui/words";
import type { OpenEntry } from "../open-entry";
import { Grid } from "./grid";
import { Options, type Variants } from "./options";
import { type Env, StockBox, useStock } from "./stock";
import { nameOf, skuOf, variantsIn } from "./variants";

export const PRODUCT_KEYS = ["image", "imageAlt", "images", "variants", "price", "taxExempt"];

const GALLERY: Declared = { key: "images", kind: "list", label: "Gallery", of: { kind: "image" }, general: true };
const TAX_EXEMPT: Declared = { key: "taxExempt", kind: "boolean", label: "No tax is charged", general: true };
const VARIANTS: Declared = {
  key: "variants",
  kind: "list",
  general: true,
  fields: [
    { key: "sku", kind: "text", label: "SKU", required: true },
    { key: "options", kind: "object" },
    { key: "price", kind: "money", required: true },
    { key: "compareAt", kind: "money", label: "Former price" },
    { key: "image", kind: "image" },
  ],
};
const USUAL: Declared[] = [
  { key: "image", kind: "image" },
  { key: "imageAlt", kind: "text" },
  { key: "price", kind: "money" },
  GALLERY,
  TAX_EXEMPT,
];

/** The fields of these keys that the schema declares, or that the product has a value for. */
const fieldsFor = ({ schema, draft }: OpenEntry, ...keys: string[]) =>
  keys.flatMap(
    (key) =>
      schema.fields.find((field) => field.key === key) ??
      USUAL.filter((field) => field.key === key && draft.values[key] != null).map((field) => ({
        ...field,
        general: false,
      })),
  );

/** Adds a field that the shop reads to a schema that was written without it. */
async function declare({ schema }: OpenEntry, field: Declared) {
  const path = `schemas/${schema.id}`;
  const found = await core("/admin/read", { path }).catch((error: unknown) =>
    isRefusal(error, "not_found") ? undefined : Promise.reject(error),
  );
  const fields = (found?.values.fields ?? []) as Declared[];
  if (fields.some(({ key }) => key === field.key)) return;
  await write("/admin/create", { path, rev: found?.rev ?? 0, values: { fields: [...fields, field] }, via: "console" });
}

function Offer({ entry, field, children }: { entry: OpenEntry; field: Declared; children: string }) {
  if (!can("schemas.write") || entry.schema.fields.some(({ key }) => key === field.key)) return null;
  return (
    <Button class="small fields-add" onClick={() => declare(entry, field)}>
      {children}
    </Button>
  );
}

const setAllPrices = (variants: Variants) =>
  ask({
    title: "One price for every variant",
    verb: "Set",
    body: (
      <Field label="Price">
        <input name="price" inputMode="decimal" required />
      </Field>
    ),
    onSubmit: (fields) => {
      const price = numberIn(textOf(fields, "price"));
      if (price === null || !(price >= 0)) throw new Problem("Type a price, such as 12.50.");
      variants.set(variants.now().map((variant) => ({ ...variant, price })));
    },
  });

function Selling({ entry, field }: { entry: OpenEntry; field: Declared }) {
  const setting = useContext(Setting);
  const { draft, id } = entry;
  const [env, setEnv] = useState<Env>("prod");
  const stock = useStock(entry, env);
  const currency = useCurrency();
  const stored = variantsIn(draft.values.variants);
  // A product with no choices has one variant, which is made by the first thing that is typed into it.
  const first: Values = {
    sku: id,
    options: {},
    ...(typeof draft.values.price === "number" && { price: draft.values.price }),
  };
  const shown = useRef(stored);
  shown.current = stored.length ? stored : [first];
  const setVariants = (all: Values[]) => {
    const before = shown.current.map(skuOf);
    const added = all.map(skuOf).filter((sku) => !before.includes(sku));
    draft.set(["variants"], all);
    stock.beginCounting(added, before).catch(toastProblem);
  };
  const variants: Variants = { product: id, now: () => shown.current, set: setVariants };
  const uncounted = stored.filter((variant) => stock.countOf(skuOf(variant)) === undefined).length;
  const onSet = ([, ...inside]: At, value: unknown) => draft.set(["variants"], withValue(shown.current, inside, value));
  const pictures = [draft.values.image, ...asList(draft.values.images), ...stored.map(({ image }) => image)];
  const photos = pictures
    .filter(isObject)
    .filter((each, place, all) => all.findIndex((other) => other.src === each.src) === place);
  const isOwnProblem = [...draft.problems, ...draft.conflicts].some(({ key }) =>
    /^variants(\.\d+(\.options.*)?)?$/.test(key),
  );
  return (
    <Setting.Provider value={{ ...setting, onSet, source: undefined }}>
      <div class="stack">
        <Options variants={variants} />
        <Grid
          variants={shown.current}
          members={itemOf(field)?.fields ?? []}
          stock={stock}
          photos={photos}
          currency={currency ?? undefined}
        />
        <ProblemText>{isOwnProblem ? draft.problemAt(["variants"]) : undefined}</ProblemText>
        {!stored.length && <small>It is not for sale until you give it a price here.</small>}
        {env === "prod" && uncounted > 0 && uncounted < stored.length && (
          <p class="notice">
            No stock is counted for {counted(uncounted, "variant")}, so visitors can order any number.
          </p>
        )}
        {entry.isTranslation && !field.general && (
          <p class="notice">
            Visitors pay the prices of the {languageName(locales.value[0])} version, in every language.
          </p>
        )}
        {stock.leaving.map((variant) => (
          <div key={skuOf(variant)} class="entry-leaving">
            <span class="muted">“{nameOf(variant) || skuOf(variant)}” is sold on the live site until you publish.</span>
            <StockBox stock={stock} sku={skuOf(variant)} name={nameOf(variant) || skuOf(variant)} />
          </div>
        ))}
        <div class="row spread">
          <small>
            {env === "prod"
              ? "Stock is what the live site has left to sell. It changes at once, without publishing."
              : "This stock is only for trial orders in the working copy."}
          </small>
          {stored.length > 1 && !setting.readOnly && (
            <Button class="small" onClick={() => setAllPrices(variants)}>
              Set all prices
            </Button>
          )}
        </div>
        <Choice
          label="Show the working copy's stock instead"
          checked={env === "demo"}
          onChange={(isTrial) => setEnv(isTrial ? "demo" : "prod")}
        />
        {currency === null && can("settings.write") && (
          <p class="notice">
            Nothing is sold until the shop has a currency. <a href={route("settings", "shop")}>Choose one</a>.
          </p>
        )}
      </div>
    </Setting.Provider>
  );
}

export function Product({ entry }: { entry: OpenEntry }) {
  const { values } = entry.draft;
  const declared = entry.schema.fields.find(({ key }) => key === "variants");
  const variants = declared ?? (values.variants != null ? { ...VARIANTS, general: false } : undefined);
  const photos = fieldsFor(entry, "image", "imageAlt", "images").map((field) =>
    field.key === "images" ? { label: "Gallery", ...field } : field,
  );
  // The store works out the price of a product whose variants have their own.
  const isPriced = variantsIn(values.variants).some((variant) => variant.price != null);
  const prices = fieldsFor(entry, "price").filter(
    (field) => !isPriced && (!variants || field.required || values.price != null),
  );
  return (
    <>
      <Card title="Photos">
        <Fields fields={photos} values={values} />
        <Offer entry={entry} field={GALLERY}>
          Give products a gallery
        </Offer>
      </Card>
      <Card title="Price, variants and stock" actions={variants && <Marks field={variants} at={["variants"]} />}>
        {variants && (
          <Slot name="variants">
            <Selling entry={entry} field={variants} />
          </Slot>
        )}
        <Fields fields={[...prices, ...fieldsFor(entry, "taxExempt")]} values={values} />
        <Offer entry={entry} field={VARIANTS}>
          Sell products in the shop
        </Offer>
        <Offer entry={entry} field={TAX_EXEMPT}>
          Let products be exempt from tax
        </Offer>
      </Card>
    </>
  );
}
