// The store's files as a grid, for the Files screen and the picker.

import { type CoreBody, core } from "../client/api";
import type { Shape } from "../client/http";
import { usePages } from "../live/pages";
import { fileSize } from "../ui/words";
import { NoPicture, Thumbnail } from "./thumbnail";

export type StoredFile = Omit<Shape<"ListedFile">, "rev">;

export const nameOf = (file: { path: string }) => file.path.slice("files/".length);

export const useFiles = (wanted: CoreBody<"/project/files/list">) =>
  usePages<StoredFile>(
    ["files", wanted],
    async (cursor) => {
      const page = await core("/project/files/list", { ...wanted, limit: 60, cursor });
      return { rows: page.files, cursor: page.cursor };
    },
    ["files"],
  );

interface Props {
  files: StoredFile[];
  onChoose: (file: StoredFile) => void;
  /** Given, each tile is a switch. */
  chosen?: StoredFile[];
}

export const Tiles = ({ files, onChoose, chosen }: Props) => (
  <div class="files-tiles">
    {files.map((file) => (
      <button
        key={file.path}
        type="button"
        class="files-tile"
        title={nameOf(file)}
        aria-pressed={chosen?.some(({ path }) => path === file.path)}
        onClick={() => onChoose(file)}
      >
        {file.private ? (
          <NoPicture name={file.path} class="files-picture" />
        ) : (
          <Thumbnail src={file.url} class="files-picture" />
        )}
        <span class="clipped" dir="auto">
          {file.path.split("/").at(-1)}
        </span>
        <small>
          {fileSize(file.size)}
          {file.private && " · private"}
        </small>
      </button>
    ))}
  </div>
);
