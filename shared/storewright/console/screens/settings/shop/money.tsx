// Amounts in the shop's currency, for the screens that set them.

import type { Draft } from "../../../drafts/draft";
import { Field, textOf } from "../../../ui/form";
import { route } from "../../../ui/place";

export const COMMERCE = "setup/commerce";

export const currencyOf = (shop: Draft) => String(shop.values.currency ?? "").toUpperCase();

export const withUnit = (label: string, currency: string) => (currency ? `${label} (${currency})` : label);

export const money = (amount: number, currency: string) =>
  amount.toLocaleString(undefined, /^[A-Z]{3}$/.test(currency) ? { style: "currency", currency } : {});

export const numberOf = (fields: FormData, name: string) =>
  textOf(fields, name) ? Number(textOf(fields, name)) : undefined;

interface Props {
  label: string;
  name: string;
  value: number | null | undefined;
  hint?: string;
  required?: boolean;
  max?: number;
  step?: number;
}

/** For a dialog's form. */
export const NumberField = ({ label, hint, value, ...input }: Props) => (
  <Field label={label} hint={hint}>
    <input type="number" min={0} max={1e9} step="any" defaultValue={String(value ?? "")} {...input} />
  </Field>
);

export const NotSelling = ({ shop }: { shop: Draft }) =>
  currencyOf(shop) ? null : (
    <p class="notice">
      Nothing is sold until the shop has a currency. <a href={route("settings", "shop")}>Choose one</a>.
    </p>
  );
