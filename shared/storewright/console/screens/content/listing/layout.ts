// A collection's columns, pictures and filters, from its settings and its fields.

import { read } from "../../../client/api";
import type { Collection } from "../../../entries/collections";
import { words } from "../../../ui/words";

interface Declared {
  key: string;
  kind: string;
  label?: string;
  of?: { kind: string };
  options?: (string | { label: string; value: unknown })[];
}

export interface ListedField {
  /** It may be dotted. */
  key: string;
  label: string;
  kind: string;
  /** The words for stored values. */
  names: Map<unknown, string>;
}

export interface Layout {
  /** After the title. */
  columns: ListedField[];
  filters: ListedField[];
  pictureKeys: string[];
  /** Under the title, they tell apart products of one name. */
  subtitleKeys: string[];
  currency?: string;
}

export const CATEGORY = "seo.category";
const SORTABLE = ["text", "number", "money", "date", "datetime", "select", "boolean", "email"];
const GROUPING_KEYS = ["productType", "vendor", "tags"];
const SUBTITLE_KEYS = ["vendor", "productType"];
const MOST_FILTERS = 6;
const BUILT_IN: Record<string, Partial<Declared>> = {
  slug: { label: "Address" },
  status: { kind: "status" },
  price: { kind: "money" },
  publishAt: { kind: "datetime", label: "Goes live" },
  [CATEGORY]: { label: "Category" },
};

export const isSortable = ({ key, kind }: ListedField) => !key.includes(".") && SORTABLE.includes(kind);

export async function loadLayout(collection: Collection, locale: string): Promise<Layout> {
  const schema = await read<{ fields?: Declared[] }>(`schemas/${collection.key}`);
  const declared = schema?.fields ?? [];
  const categories = collection.categories ?? [];
  const fieldAt = (key: string): ListedField => {
    const own = declared.find((each) => each.key === key);
    const { kind = "text", label, options = [] } = key === "status" ? { kind: "status" } : { ...BUILT_IN[key], ...own };
    const names = new Map<unknown, string>();
    for (const each of options) if (typeof each === "object") names.set(each.value, each.label);
    if (key === CATEGORY)
      for (const each of categories) names.set(each.key, each.labels?.[locale] ?? each.label ?? words(each.key));
    return { key, kind, names, label: label ?? words(key.replace(".", " ")) };
  };
  const pictureKeys = declared.filter(({ kind, of }) => (of?.kind ?? kind) === "image").map(({ key }) => key);
  const usual = [collection.key === "products" ? "price" : "slug", "status"];
  const columns = (collection.columns?.length ? collection.columns : usual)
    // The first picture stands beside the title.
    .filter((key) => key !== "title" && key.split(".")[0] !== pictureKeys[0])
    .map(fieldAt);
  const grouping = declared
    .filter(
      ({ key, kind }) => key !== "status" && (GROUPING_KEYS.includes(key) || ["select", "boolean"].includes(kind)),
    )
    .map(({ key }) => key);
  const hasMoney = columns.some(({ kind }) => kind === "money");
  return {
    columns: columns.some(({ key }) => key === "status") ? columns : [...columns, fieldAt("status")],
    filters: [...(categories.length ? [CATEGORY] : []), ...grouping].slice(0, MOST_FILTERS).map(fieldAt),
    pictureKeys,
    subtitleKeys: SUBTITLE_KEYS.filter((key) => grouping.includes(key) && !columns.some((each) => each.key === key)),
    currency: hasMoney ? (await read<{ currency?: string }>("setup/commerce"))?.currency : undefined,
  };
}
