// Choosing an entry by searching for it. Only a page of a collection is ever loaded.

import { useId, useState } from "preact/hooks";
import { core } from "../client/api";
import { isRefusal } from "../client/http";
import { locales } from "../client/store";
import { Thumbnail } from "../files/thumbnail";
import { touches } from "../live/changes";
import { usePages } from "../live/pages";
import { useQuery } from "../live/query";
import { Button, IconButton } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Loaded, ShowMore } from "../ui/loaded";
import { routeTo } from "../ui/place";
import { SearchBox } from "../ui/search-box";
import { counted } from "../ui/words";
import { useCollections } from "./collections";
import { idOf, type Listed, pictureOf, StatusBadge, SUMMARY_FIELDS, statusOf, titleOf } from "./summary";
import "./entries.css";

export { type Collection, useCollections } from "./collections";

export interface PickedEntry {
  /** In the default language. */
  path: string;
  collection: string;
  id: string;
  title: string;
}

/** Without a collection, the person chooses that too. */
export const pickEntry = (collection?: string) =>
  showDialog<PickedEntry>((close) => <EntrySearch only={collection} close={close} />);

function EntrySearch({ only, close }: { only?: string; close: (entry?: PickedEntry) => void }) {
  const collections = useCollections().data ?? [];
  const [collection, setCollection] = useState(only ?? "pages");
  const [search, setSearch] = useState("");
  const path = `${locales.value[0]}/${collection}`;
  const pages = usePages(
    [path, search],
    async (cursor) => {
      const orderBy = search ? undefined : "title";
      const page = await core("/admin/list", { path, search, orderBy, fields: SUMMARY_FIELDS, limit: 20, cursor });
      return { ...page, rows: page.documents };
    },
    (change) => touches(change, `${path}/`),
  );
  const choice = (entry: Listed) => (
    <Button
      key={entry.path}
      class="quiet"
      onClick={() => close({ path: entry.path, collection, id: idOf(entry.path), title: titleOf(entry) })}
    >
      <Thumbnail src={pictureOf(entry)} />
      <span dir="auto">{titleOf(entry)}</span>
      {statusOf(entry) !== "published" && <StatusBadge status={statusOf(entry)} />}
    </Button>
  );
  return (
    <Dialog title="Choose an entry" onClose={close}>
      <div class="row files-tools">
        <SearchBox label="Search" value={search} onSearch={setSearch} />
        {!only && (
          <select
            aria-label="Collection"
            value={collection}
            onChange={(event) => setCollection(event.currentTarget.value)}
          >
            {collections.map(({ key, label }) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </select>
        )}
      </div>
      <div class="entries-choices">
        <Loaded query={pages}>
          {({ rows, total = 0 }) => (
            <>
              <small role="status">
                {search ? counted(total, "match", "matches") : counted(total, "entry", "entries")}
              </small>
              {rows.map(choice)}
            </>
          )}
        </Loaded>
        <ShowMore pages={pages} />
      </div>
    </Dialog>
  );
}

interface Props {
  collection: string;
  /** An entry's id. */
  value: string | null | undefined;
  onChange: (id: string | undefined) => void;
  /** Names the control for a screen reader. It is not shown. */
  label?: string;
  readOnly?: boolean;
}

async function loadEntry(path: string) {
  try {
    return await core("/admin/read", { path, fields: SUMMARY_FIELDS });
  } catch (error) {
    if (isRefusal(error, "not_found") || isRefusal(error, "invalid")) return null;
    throw error;
  }
}

export function EntryPicker({ collection, value, onChange, label = "Entry", readOnly }: Props) {
  const id = useId();
  const path = `${locales.value[0]}/${collection}/${value}`;
  const { data: entry } = useQuery(
    path,
    async () => (value ? loadEntry(path) : null),
    (change) => touches(change, path),
  );
  const choose = async () => {
    const picked = await pickEntry(collection);
    if (picked) onChange(picked.id);
  };
  return (
    <fieldset class="entries-chosen" aria-label={label}>
      {entry && pictureOf(entry) && <Thumbnail src={pictureOf(entry)} />}
      <span id={id} dir="auto">
        {entry && <a href={routeTo(entry.path)}>{titleOf(entry)}</a>}
        {!value && <span class="muted">None</span>}
        {value && entry === null && <span class="problem">This entry no longer exists</span>}
      </span>
      {!readOnly && (
        <Button class="small" aria-describedby={id} onClick={choose}>
          {value ? "Change" : "Choose"}
        </Button>
      )}
      {!readOnly && value && <IconButton icon="close" label={`Clear ${label}`} onClick={() => onChange(undefined)} />}
    </fieldset>
  );
}
