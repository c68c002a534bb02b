// Pictures and files.

import { useRef } from "preact/hooks";
import { type At, valueAt } from "../drafts/values";
import { pickFiles } from "../files/picker";
import { Thumbnail } from "../files/thumbnail";
import { Button } from "../ui/button";
import { Icon } from "../ui/icon";
import { asList, asText, type ControlProps, useControl } from "./context";
import { Group } from "./labelled";
import { RowButtons, useRows } from "./rows";
import { Text } from "./texts";

export const srcOf = (value: unknown) => asText(valueAt(value, ["src"]));
const nameOf = (value: unknown) => srcOf(value).split("?")[0]?.split("/").at(-1);

/** An upload gets the sizes that the field declares. */
export async function pickImages(schemaId: string | undefined, at: At, multiple = false) {
  const files = await pickFiles({ imagesOnly: true, multiple, schemaId, field: at.join(".") });
  return files.map((file) => file.value);
}

/** The picture that replaces another keeps its description, for the person to mend. */
export const replacing = (old: unknown, picture: object) => ({
  ...picture,
  alt: asText(valueAt(old, ["alt"])) || asText(valueAt(picture, ["alt"])),
});

const Alt = ({ label, value, at, isLabelHidden }: Omit<ControlProps, "field">) => (
  <Text
    field={{ kind: "text", isUndeclared: true }}
    label={label}
    value={valueAt(value, ["alt"])}
    at={[...at, "alt"]}
    isLabelHidden={isLabelHidden}
    placeholder={isLabelHidden ? "Describe it" : undefined}
  />
);

function FileButtons({ choose, ...props }: ControlProps & { choose: () => Promise<void> }) {
  const { clear, readOnly } = useControl(props);
  const has = Boolean(srcOf(props.value));
  const verb = has ? "Replace" : "Choose";
  return (
    <div class="row">
      {!readOnly && (
        <Button class="small" aria-label={`${verb} ${props.label}`} onClick={choose}>
          {verb}
        </Button>
      )}
      {has && !readOnly && (
        <Button class="small quiet" aria-label={`Remove ${props.label}`} onClick={() => clear({ src: "" })}>
          Remove
        </Button>
      )}
      <small class="clipped">{has ? nameOf(props.value) : "None yet"}</small>
    </div>
  );
}

/** While a dialog is open, the row that a control is in may move. */
function useLatest(props: ControlProps) {
  const now = { ...useControl(props), value: props.value };
  const latest = useRef(now);
  latest.current = now;
  return latest;
}

export function Image(props: ControlProps) {
  const latest = useLatest(props);
  const src = srcOf(props.value);
  const choose = async () => {
    const [picture] = await pickImages(latest.current.schemaId, props.at);
    if (picture) latest.current.set(replacing(latest.current.value, picture));
  };
  return (
    <Group {...props}>
      <div class="fields-image">
        <div class="fields-picture">{src ? <Thumbnail src={src} /> : <Icon name="files" />}</div>
        <div class="fields">
          <FileButtons {...props} choose={choose} />
          {src && <Alt label="Description, for people who cannot see it" value={props.value} at={props.at} />}
        </div>
      </div>
    </Group>
  );
}

export function FileControl(props: ControlProps) {
  const latest = useLatest(props);
  const choose = async () => {
    const [file] = await pickFiles({});
    if (file) latest.current.set({ src: file.src });
  };
  return (
    <Group {...props}>
      <FileButtons {...props} choose={choose} />
    </Group>
  );
}

export function Gallery(props: ControlProps) {
  const { readOnly, schemaId } = useControl(props);
  const list = useRows(asList(props.value), props.at);
  const add = async () => {
    const pictures = await pickImages(schemaId, [...props.at, list.rows.length], true);
    if (pictures.length) list.add(...pictures.map((picture) => replacing(undefined, picture)));
  };
  return (
    <Group {...props}>
      <div class="fields-gallery" ref={list.box}>
        {list.rows.map((row, place) => (
          <div key={row.key}>
            <div class="fields-picture">
              <Thumbnail src={srcOf(row.item)} />
            </div>
            <Alt
              label={`Description of picture ${place + 1}`}
              value={row.item}
              at={[...props.at, place]}
              isLabelHidden
            />
            <RowButtons list={list} row={row} name={`picture ${place + 1}`} isAcross />
          </div>
        ))}
      </div>
      {!readOnly && (
        <Button class="small fields-add" onClick={add}>
          <Icon name="plus" />
          Add pictures
        </Button>
      )}
    </Group>
  );
}
