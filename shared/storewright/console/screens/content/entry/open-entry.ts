// All that the entry screen knows of one entry: its drafts, its fields, and where it stands.

import { useEffect } from "preact/hooks";
import { core, read } from "../../../client/api";
import type { Shape, Values } from "../../../client/http";
import { locales } from "../../../client/store";
import { type Draft, useDraft } from "../../../drafts/draft";
import { asText } from "../../../fields/context";
import type { Declared } from "../../../fields/declared";
import { touches } from "../../../live/changes";
import { unpublished } from "../../../live/poll";
import { useQuery } from "../../../live/query";
import { words } from "../../../ui/words";

export interface EntryPlace {
  collection: string;
  locale: string;
  id: string;
}

export interface Schema {
  id: string;
  fields: Declared[];
}

export interface OpenEntry extends EntryPlace {
  title: string;
  draft: Draft;
  /** The document whose status counts for every language: the default language's, if there is one. */
  governing: Draft;
  isTranslation: boolean;
  schema: Schema;
  standing: Shape<"EntryStanding">;
  /** This language's part of `standing`. */
  here: Shape<"EntryLanguage"> | undefined;
}

export const pathIn = (locale: string, { collection, id }: EntryPlace) => `${locale}/${collection}/${id}`;
export const allPaths = (place: EntryPlace) => locales.value.map((locale) => pathIn(locale, place));
export const statusOf = (draft: Draft) => asText(draft.values.status) || "published";
export const readStanding = ({ collection, id }: EntryPlace) => core("/admin/entries/read", { collection, id });

async function readSchema({ collection, id }: EntryPlace): Promise<Schema> {
  const ownId = `general/${collection}/${id}`;
  const [own, shared] = await Promise.all([ownId, collection].map((each) => read<Schema>(`schemas/${each}`)));
  return { id: own ? ownId : collection, fields: (own ?? shared)?.fields ?? [] };
}

/** What a language that is not written yet begins with: the first that is. */
async function readStart(place: EntryPlace): Promise<Values> {
  for (const path of allPaths(place)) {
    const values = await read(path);
    if (!values) continue;
    if (place.locale === locales.value[0]) return values;
    // A translation follows its entry's status, so it does not begin with a copy that would hide it.
    const { status, publishAt, ...rest } = values;
    return status === "scheduled" || publishAt === undefined ? rest : { ...rest, publishAt };
  }
  return {};
}

/** Its `data` is undefined until all of it has loaded. */
export function useOpenEntry(place: EntryPlace) {
  const draft = useDraft(pathIn(place.locale, place), { startFrom: () => readStart(place) });
  const original = useDraft(pathIn(locales.value[0], place));
  const schema = useQuery(
    ["schema", place],
    () => readSchema(place),
    (change) => touches(change, "schemas/"),
  );
  const standing = useQuery(
    ["standing", place],
    () => readStanding(place),
    (change) => touches(change, ...allPaths(place), "setup/data", "store/"),
  );
  // A publish elsewhere changes no document of the working copy, but it does change the count.
  useEffect(() => void (standing.data && standing.reload()), [unpublished.value]);
  const error = draft.error ?? original.error ?? schema.error ?? standing.error;
  const reload = async () => void (await Promise.all([draft, original, schema, standing].map((each) => each.reload())));
  if (draft.isLoading || original.isLoading || !schema.data || !standing.data)
    return { data: undefined, error, reload };
  const isTranslation = draft.path !== original.path && original.rev > 0;
  const entry: OpenEntry = {
    ...place,
    title: asText(draft.values.title) || words(place.id),
    draft,
    governing: isTranslation ? original : draft,
    isTranslation,
    schema: schema.data,
    standing: standing.data,
    here: standing.data.languages.find(({ locale }) => locale === place.locale),
  };
  // Failures after this point are failed saves, which the top bar shows.
  return { data: entry, error: undefined, reload };
}
