import type { Values } from "../../../client/http";
import { idOf, type Listed, pictureIn, StatusBadge, statusOf } from "../../../entries/summary";
import { Thumbnail } from "../../../files/thumbnail";
import { when } from "../../../ui/time";
import { counted } from "../../../ui/words";
import type { ListedField } from "./layout";

const LONGEST = 120;

export function valueInWords(value: unknown, field: ListedField, currency?: string): string {
  if (Array.isArray(value)) {
    const areWords = value.every((item) => typeof item !== "object");
    return areWords ? value.map((item) => valueInWords(item, field)).join(", ") : counted(value.length, "item");
  }
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number" && field.kind === "money") {
    return value.toLocaleString(undefined, currency ? { style: "currency", currency } : { minimumFractionDigits: 2 });
  }
  if (value && typeof value === "object") {
    const { type, value: html } = value as Values;
    return type === "html" ? String(html).replace(/<[^>]*>|&\w+;/g, " ") : "";
  }
  const text = String(value ?? "");
  if (field.kind === "date" && Date.parse(text)) {
    return new Date(text.slice(0, 10)).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
  }
  // A time with no offset is already as the store's clocks show it.
  if (field.kind === "datetime") return /(Z|[+-]\d\d:\d\d)$/.test(text) ? when(text) : text.replace("T", " ");
  return field.names.get(value) ?? text;
}

export function Cell({ entry, field, currency }: { entry: Listed; field: ListedField; currency?: string }) {
  if (field.kind === "status") return <StatusBadge status={statusOf(entry)} />;
  const value = field.key.split(".").reduce<unknown>((within, key) => (within as Values | null)?.[key], entry.values);
  if (field.key === "slug") return <bdi class="muted">{String(value || idOf(entry.path))}</bdi>;
  const picture = pictureIn(value);
  if (picture) return <Thumbnail src={picture} />;
  return <bdi>{valueInWords(value, field, currency).slice(0, LONGEST)}</bdi>;
}
