// A product stores only its variants. Its options, such as Size, are read from them, and changed by changing them.

import type { Values } from "../../../../client/http";
import { Problem } from "../../../../client/problems";
import { isObject, same } from "../../../../drafts/values";
import { asList, asText } from "../../../../fields/context";

export const MOST_VARIANTS = 250;

export interface Option {
  name: string;
  values: string[];
}

export const variantsIn = (value: unknown) => asList(value).map((each) => (isObject(each) ? each : {}));

export function optionsOf(variant: Values): Record<string, string> {
  const given = Object.entries(isObject(variant.options) ? variant.options : {});
  return Object.fromEntries(given.filter(([, value]) => value != null).map(([name, value]) => [name, String(value)]));
}

export const nameOf = (variant: Values) => Object.values(optionsOf(variant)).join(" / ");

export function optionsIn(variants: Values[]): Option[] {
  const found = new Map<string, Set<string>>();
  for (const [name, value] of variants.flatMap((variant) => Object.entries(optionsOf(variant)))) {
    found.set(name, (found.get(name) ?? new Set<string>()).add(value));
  }
  return [...found].map(([name, values]) => ({ name, values: [...values] }));
}

function without(variant: Values, name: string) {
  const { [name]: _, ...others } = optionsOf(variant);
  return others;
}

/** The variants with one more for each set of options, priced as the one that it is made from. */
function withAdded(variants: Values[], wanted: { like: Values; options: Values }[], product: string) {
  const all = [...variants];
  for (const { like, options } of wanted) {
    if (all.some((each) => same(optionsOf(each), options))) continue;
    if (all.length >= MOST_VARIANTS)
      throw new Problem(`That would make more than ${MOST_VARIANTS} variants. Split this into several products.`);
    const stem = [product, ...Object.values(options)].join("-").toLowerCase().replace(/\s+/g, "-").slice(0, 190);
    let sku = stem;
    for (let number = 2; all.some((each) => each.sku === sku); number++) sku = `${stem}-${number}`;
    all.push({ sku, options, price: like.price, ...(like.compareAt != null && { compareAt: like.compareAt }) });
  }
  return all;
}

export const withValues = (variants: Values[], name: string, values: string[], product: string) =>
  withAdded(
    variants,
    values.flatMap((value) => variants.map((like) => ({ like, options: { ...optionsOf(like), [name]: value } }))),
    product,
  );

/** The variants that there are take the first value, and so keep their SKU and stock. */
export function withOption(variants: Values[], { name, values: [first, ...rest] }: Option, product: string) {
  const named = variants.map((variant) => ({ ...variant, options: { ...optionsOf(variant), [name]: first } }));
  return withValues(named, name, rest, product);
}

export const withCombination = (variants: Values[], options: Values, product: string) =>
  withAdded(variants, [{ like: variants.at(-1) ?? {}, options }], product);

/** Of the variants that only this option told apart, the first stays. */
export function withoutOption(variants: Values[], name: string) {
  const merged = variants.map((variant) => ({ ...variant, options: without(variant, name) }));
  return merged.filter((variant, place) => merged.findIndex((each) => same(each.options, variant.options)) === place);
}

export function withoutValue(variants: Values[], name: string, value: string) {
  const left = variants.filter((variant) => optionsOf(variant)[name] !== value);
  const hasOthers = left.some((variant) => name in optionsOf(variant));
  return hasOthers ? left : withoutOption(variants, name);
}

/** `values` has the new name of each value. */
export const withRenamed = (variants: Values[], from: string, to: string, values: Map<string, string>) =>
  variants.map((variant) => {
    const options = Object.entries(optionsOf(variant)).map(([name, value]) =>
      name === from ? [to, values.get(value) ?? value] : [name, value],
    );
    return { ...variant, options: Object.fromEntries(options) };
  });

export const skuOf = (variant: Values) => asText(variant.sku);
