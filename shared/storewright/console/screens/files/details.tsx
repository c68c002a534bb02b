// One file: what it is, where it is used, replacing it and deleting it.

import { core, tool, write } from "../../client/api";
import { plainly } from "../../client/problems";
import { can, fileUrl } from "../../client/store";
import { flushAll } from "../../drafts/draft";
import { tellOutcome } from "../../entries/outcome";
import { confirmDeletion, UsedBy } from "../../entries/used-by";
import { pickFiles } from "../../files/picker";
import { Thumbnail } from "../../files/thumbnail";
import { nameOf, type StoredFile } from "../../files/tiles";
import { useQuery } from "../../live/query";
import { toastChange } from "../../review/change";
import { Button, OutLink } from "../../ui/button";
import { ask, Dialog } from "../../ui/dialog";
import { download } from "../../ui/download";
import { Copyable } from "../../ui/form";
import { Loaded } from "../../ui/loaded";
import { setQuery } from "../../ui/place";
import { toast } from "../../ui/toasts";
import { fileSize } from "../../ui/words";

const isPicture = (file: StoredFile) => file.contentType.startsWith("image/");

async function loadFile(name: string) {
  // Of the names that start with it, its own comes first.
  const { files } = await core("/project/files/list", { prefix: `files/${name}`, limit: 1 });
  return files.find((file) => nameOf(file) === name.normalize()) ?? null;
}

async function replaceEverywhere(file: StoredFile) {
  const [other] = await pickFiles({ imagesOnly: isPicture(file) });
  if (!other) return;
  const outcome = await ask({
    title: `Use “${nameOf(other)}” in its place?`,
    verb: "Replace everywhere",
    body: (
      <>
        <UsedBy path={file.path} />
        <p class="muted">
          “{nameOf(file)}” stays among your files. {isPicture(file) && "Descriptions of the picture stay as they are."}
        </p>
      </>
    ),
    async onSubmit() {
      await flushAll();
      return write("/project/files/replace", { path: file.path, replacement: other.path, via: "console" });
    },
  });
  if (!outcome) return;
  if (!outcome.conflicting) setQuery({ open: nameOf(other) });
  tellOutcome("Replaced everywhere.", outcome);
}

const remove = (file: StoredFile, onDeleted: () => void) =>
  confirmDeletion({
    title: `Delete “${nameOf(file)}”?`,
    path: file.path,
    async remove() {
      const done = await tool<{ changeId: string; warning?: string }>("deleteStoreDocument", { path: file.path });
      onDeleted();
      toastChange(`Deleted “${nameOf(file)}”.`, done.changeId);
      if (done.warning) toast(plainly(done.warning), "notice");
    },
  });

/** A private file has no address on the site. */
async function downloadPrivate(file: StoredFile) {
  const { content, downloadUrl } = await core("/project/files/read", { path: file.path });
  if (downloadUrl) window.open(downloadUrl, "_blank", "noopener");
  else download(nameOf(file), new Blob([content ?? ""]));
}

function factsOf(file: StoredFile) {
  const { width, height } = file.image ?? {};
  const privacy = file.private && "Private: visitors cannot open it";
  return [fileSize(file.size), width && `${width} × ${height} pixels`, privacy].filter(Boolean).join(" · ");
}

export function FileDetails({ name, onClose }: { name: string; onClose: () => void }) {
  const query = useQuery(name, () => loadFile(name), ["files"]);
  const file = query.data;
  const href = file && !file.private && fileUrl(file.url);
  const footer = file && (
    <>
      {href && (
        <OutLink href={href} class="button">
          Open
        </OutLink>
      )}
      {file.private && <Button onClick={() => downloadPrivate(file)}>Download</Button>}
      {!file.private && can("content.write") && (
        <Button onClick={() => replaceEverywhere(file)}>Replace everywhere</Button>
      )}
      {can("files.write") && <Button onClick={() => remove(file, onClose)}>Delete</Button>}
    </>
  );
  return (
    <Dialog title={name.split("/").at(-1) ?? name} onClose={onClose} footer={footer}>
      <Loaded query={query}>
        {(found) =>
          found ? (
            <>
              {href && isPicture(found) && <Thumbnail src={found.url} class="files-whole" width={960} />}
              <p class="muted">{factsOf(found)}</p>
              {href && <Copyable label="Address on the site" value={found.url} />}
              <UsedBy path={found.path} />
            </>
          ) : (
            <p class="muted">There is no such file now.</p>
          )
        }
      </Loaded>
    </Dialog>
  );
}
