// A setting that is one text, or a text for each language.

import { locales } from "../../../client/store";
import { Field, textOf } from "../../../ui/form";
import { languageName } from "../../../ui/words";

export type Texts = Record<string, string>;
export type Localized = string | Texts | null | undefined;

export const textsOf = (value: Localized): Texts =>
  typeof value === "string" ? { [locales.value[0]]: value } : (value ?? {});

export const mainText = (value: Localized) => textsOf(value)[locales.value[0]] ?? "";

export const labelIn = (label: string, locale: string) =>
  locales.value.length > 1 ? `${label} in ${languageName(locale)}` : label;

/** The texts that a form holds. Those of a language that the site no longer has are kept. */
export function typedTexts(fields: FormData, name: string, before: Localized): Texts | undefined {
  const shown = locales.value.filter((locale) => fields.has(`${name}.${locale}`));
  const typed = Object.fromEntries(shown.map((locale) => [locale, textOf(fields, `${name}.${locale}`)]));
  const given = Object.entries({ ...textsOf(before), ...typed }).filter(([, text]) => text);
  return given.length ? Object.fromEntries(given) : undefined;
}

interface Props {
  label: string;
  name: string;
  value: Localized;
  hint?: string;
  /** In the main language. */
  isRequired?: boolean;
  isLong?: boolean;
}

export const TextsFields = ({ label, name, value, hint, isRequired, isLong }: Props) => (
  <div class={isLong ? "stack" : "columns"}>
    {locales.value.map((locale, place) => {
      const control = {
        name: `${name}.${locale}`,
        lang: locale,
        dir: "auto" as const,
        required: isRequired && place === 0,
        defaultValue: textsOf(value)[locale] ?? "",
      };
      return (
        <Field key={locale} label={labelIn(label, locale)} hint={place === 0 ? hint : undefined}>
          {isLong ? <textarea rows={2} {...control} /> : <input pattern=".*\S.*" {...control} />}
        </Field>
      );
    })}
  </div>
);
