// A form for visitors, as rules/forms.md describes it.

export type Option = string | { label: string; value: string | number };

export interface Question {
  key: string;
  kind?: string | null;
  label?: string | null;
  hint?: string | null;
  required?: boolean | null;
  options?: Option[];
  min?: number | string | null;
  max?: number | string | null;
  maxLength?: number | null;
  pattern?: string | null;
}

export interface FormDefinition {
  fields?: Question[];
  submit?: string | null;
  success?: string | null;
  name?: string | null;
  notice?: string | null;
}

export const MAX_QUESTIONS = 40;

export const ANSWER_KINDS: Record<string, string> = {
  text: "Short text",
  textarea: "Long text",
  email: "E-mail address",
  tel: "Phone number",
  url: "Website",
  integer: "Whole number",
  number: "Number",
  date: "Date",
  select: "Choice",
  boolean: "Tick box",
};

export const labelOf = (option: Option) => (typeof option === "string" ? option : option.label);

/** An option keeps the value that entries store for it, also when it is reworded in its place, as in a translation. */
export function reworded(before: Option[], labels: string[]): Option[] {
  return labels.map((label, index) => {
    const unchanged = before.find((option) => labelOf(option) === label);
    const inPlace = before.length === labels.length ? before[index] : undefined;
    if (unchanged || !inPlace || labels.includes(labelOf(inPlace))) return unchanged ?? label;
    return typeof inPlace === "string" ? label : { label, value: inPlace.value };
  });
}
