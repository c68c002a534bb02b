// The Files screen.

import { can } from "../../client/store";
import { nameOf, Tiles, useFiles } from "../../files/tiles";
import { useUploads } from "../../files/uploading";
import { Button } from "../../ui/button";
import { Icon } from "../../ui/icon";
import { Empty } from "../../ui/layout";
import { Loaded, ShowMore } from "../../ui/loaded";
import { place, setQuery } from "../../ui/place";
import { SearchBox } from "../../ui/search-box";
import { chooseFiles, useDrop } from "../../uploads/upload";
import { FileDetails } from "./details";

export function Files() {
  const { q: search = "", kind, open } = place.value.query;
  const files = useFiles({ search, kind: kind === "image" || kind === "other" ? kind : undefined });
  const uploads = useUploads();
  const drop = useDrop(uploads.add);
  const mayAdd = can("files.write");
  const browse = async () => void uploads.add(await chooseFiles({ multiple: true }));
  const empty =
    search || kind ? (
      <Empty title="Nothing matches" />
    ) : (
      <Empty title="No files yet">Pictures, documents and fonts that you add appear here.</Empty>
    );
  return (
    <div class={`page files-drop ${drop.isOver ? "over" : ""}`} {...(mayAdd && drop.handlers)}>
      <div class="row files-tools">
        <SearchBox label="Search files" value={search} onSearch={(q) => setQuery({ q })} />
        <select
          aria-label="Kind"
          value={kind ?? ""}
          onChange={(event) => setQuery({ kind: event.currentTarget.value })}
        >
          <option value="">All files</option>
          <option value="image">Pictures</option>
          <option value="other">Other files</option>
        </select>
        {mayAdd && (
          <Button class="primary" onClick={browse}>
            <Icon name="upload" /> Upload
          </Button>
        )}
      </div>
      {mayAdd && <small>Or drop files here, up to 1 GB each. An upload resumes if the connection drops.</small>}
      {uploads.progress}
      <Loaded query={files}>
        {({ rows }) =>
          rows.length ? <Tiles files={rows} onChoose={(file) => setQuery({ open: nameOf(file) })} /> : empty
        }
      </Loaded>
      <ShowMore pages={files} />
      {open && <FileDetails name={open} onClose={() => setQuery({ open: undefined })} />}
    </div>
  );
}
