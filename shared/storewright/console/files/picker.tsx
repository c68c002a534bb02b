import { useState } from "preact/hooks";
import { can } from "../client/store";
import { Button } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Loaded, ShowMore } from "../ui/loaded";
import { SearchBox } from "../ui/search-box";
import { counted } from "../ui/words";
import { chooseFiles, useDrop } from "../uploads/upload";
import { type StoredFile, Tiles, useFiles } from "./tiles";
import { useUploads } from "./uploading";

export interface PickedFile extends StoredFile {
  src: string;
  /** What an image or file field stores: `src`, and for a picture its sizes. */
  value: { src: string } & Record<string, string | number>;
}

interface Options {
  imagesOnly?: boolean;
  multiple?: boolean;
  /** With `field`, gives an uploaded picture the sizes that its field declares. */
  schemaId?: string;
  field?: string;
}

/** Gives the files that the person chose or uploaded: none, if they declined. */
export async function pickFiles(options: Options = {}): Promise<PickedFile[]> {
  const files = await showDialog<StoredFile[]>((close) => <FilePicker {...options} close={close} />);
  return (files ?? []).map((file) => ({ ...file, src: file.url, value: { src: file.url, ...file.image } }));
}

function FilePicker({
  imagesOnly,
  multiple,
  schemaId,
  field,
  close,
}: Options & { close: (files?: StoredFile[]) => void }) {
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState<StoredFile[]>([]);
  const files = useFiles({ search, kind: imagesOnly ? "image" : undefined, publicOnly: true });
  const uploads = useUploads(imagesOnly && schemaId && field ? { schemaId, field } : {});
  const noun = imagesOnly ? "picture" : "file";
  const add = async (given: File[]) => {
    const fitting = imagesOnly ? given.filter((file) => /^image\/|^$/.test(file.type)) : given;
    const sent = multiple ? fitting : fitting.slice(0, 1);
    const added = await uploads.add(sent);
    // After a failure the dialog stays, to say what went wrong.
    if (added.length && added.length === sent.length) close([...chosen, ...added]);
    else setChosen((now) => [...now, ...added]);
  };
  const drop = useDrop(add);
  const choose = (file: StoredFile) => {
    if (!multiple) return close([file]);
    const others = chosen.filter(({ path }) => path !== file.path);
    setChosen(others.length < chosen.length ? others : [...chosen, file]);
  };
  const browse = async () => add(await chooseFiles({ accept: imagesOnly ? "image/*,.heic" : "", multiple }));
  const footer = multiple && (
    <Button class="primary" disabled={!chosen.length} onClick={() => close(chosen)}>
      {chosen.length ? `Add ${counted(chosen.length, noun)}` : "Add"}
    </Button>
  );
  return (
    <Dialog title={multiple ? `Choose ${noun}s` : `Choose a ${noun}`} size="wide" onClose={close} footer={footer}>
      <div class={`stack files-drop ${drop.isOver ? "over" : ""}`} {...(can("files.write") && drop.handlers)}>
        <div class="row files-tools">
          <SearchBox label={`Search ${noun}s`} value={search} onSearch={setSearch} />
          {can("files.write") && <Button onClick={browse}>Upload</Button>}
        </div>
        {uploads.progress}
        <Loaded query={files}>
          {({ rows }) =>
            rows.length ? (
              <Tiles files={rows} onChoose={choose} chosen={multiple ? chosen : undefined} />
            ) : (
              <p class="muted">{search ? "Nothing matches." : `There are no ${noun}s yet.`}</p>
            )
          }
        </Loaded>
        <ShowMore pages={files} />
      </div>
    </Dialog>
  );
}
