import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { core } from "../client/api";
import { useQuery } from "../live/query";
import { IconButton } from "../ui/button";
import { asList, asText, type ControlProps, useControl } from "./context";
import { type BoxAttributes, Labelled } from "./labelled";

export const Chip = ({
  children,
  name,
  onRemove,
}: {
  children: ComponentChildren;
  name: string;
  onRemove?: () => unknown;
}) => (
  <span class="fields-chip" dir="auto">
    {children}
    {onRemove && <IconButton icon="close" label={`Remove ${name}`} onClick={onRemove} />}
  </span>
);

/** Commas part several, but "9,5" is one. */
export const splitWords = (text: string) =>
  [...new Set(text.split(/(?<!\d),|,(?!\d(?!\d))/).map((each) => each.trim()))].filter(Boolean);

interface WordsProps extends Partial<BoxAttributes> {
  "aria-label"?: string;
  placeholder: string;
  list?: string;
  readOnly?: boolean;
  onFocus?: () => void;
  onAdd: (words: string[]) => void;
}

/** Gives what was typed, at Enter and on leaving. */
export function WordsBox({ onAdd, ...input }: WordsProps) {
  const add = (box: HTMLInputElement) => {
    const typed = splitWords(box.value);
    box.value = "";
    if (typed.length) onAdd(typed);
  };
  return (
    <input
      {...input}
      type="text"
      dir="auto"
      enterKeyHint="enter"
      onBlur={(event) => add(event.currentTarget)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        add(event.currentTarget);
      }}
    />
  );
}

export function Tags(props: ControlProps) {
  const { set, readOnly, collection, locale } = useControl(props);
  const tags = asList(props.value).map(asText);
  const listId = useId();
  const [isWanted, want] = useState(false);
  const inUse = useQuery(
    [collection, locale, isWanted],
    async () =>
      isWanted && collection
        ? core("/admin/list", { path: `${locale}/${collection}`, facets: ["tags"], fields: ["title"], limit: 1 })
        : null,
    [],
  );
  const suggested = (inUse.data?.facets?.tags ?? [])
    .map(({ value }) => asText(value))
    .filter((tag) => !tags.includes(tag));
  return (
    <Labelled {...props}>
      {(attributes) => (
        <div class="fields-chips">
          {[...new Set(tags)].map((tag) => (
            <Chip key={tag} name={tag} onRemove={readOnly ? undefined : () => set(tags.filter((each) => each !== tag))}>
              {tag}
            </Chip>
          ))}
          <WordsBox
            {...attributes}
            list={listId}
            placeholder="Add a tag"
            readOnly={readOnly}
            onFocus={() => want(true)}
            onAdd={(added) => set([...new Set([...tags, ...added])])}
          />
          <datalist id={listId}>
            {suggested.map((tag) => (
              <option key={tag} value={tag} />
            ))}
          </datalist>
        </div>
      )}
    </Labelled>
  );
}
