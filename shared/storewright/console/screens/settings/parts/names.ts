// The countries, languages, currencies and time zones that an owner chooses from. The browser knows their names.

import { languageName } from "../../../ui/words";

export type Option = [value: string, label: string];

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const PAIRS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
// Unions, test regions, and parts that ISO 3166 only reserves.
const NOT_COUNTRIES = ["AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"];
const LONGER_TAGS = ["fil", "yue", "zh-Hans", "zh-Hant", "sr-Latn"];

const namesOf = (type: Intl.DisplayNamesType) => new Intl.DisplayNames("en", { type, fallback: "none" });
const regions = namesOf("region");
const byLabel = (options: Option[]) => options.sort((one, other) => one[1].localeCompare(other[1]));

export const countryName = (code: string) => (/^[A-Z]{2}$/.test(code) && regions.of(code)) || code;

// A code that was replaced still has a name, but is not its own canonical form.
export const countries = () =>
  byLabel(
    PAIRS.map((pair) => pair.toUpperCase())
      .filter((code) => regions.of(code) && new Intl.Locale(`und-${code}`).region === code)
      .filter((code) => !NOT_COUNTRIES.includes(code))
      .map((code) => [code, countryName(code)]),
  );

export function languages() {
  const names = namesOf("language");
  const tags = [...PAIRS, ...LONGER_TAGS].filter((tag) => names.of(tag) && new Intl.Locale(tag).baseName === tag);
  return byLabel(tags.map((tag) => [tag, languageName(tag)]));
}

export function currencies() {
  const names = namesOf("currency");
  return byLabel(Intl.supportedValuesOf("currency").map((code) => [code, `${names.of(code) ?? code} (${code})`]));
}

export const timeZones = () =>
  [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])].map((name): Option => [name, name.replaceAll("_", " ")]);
