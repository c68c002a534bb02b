// The controls in which a person chooses.

import { useCollections } from "../entries/collections";
import { EntryPicker } from "../entries/picker";
import { Choice } from "../ui/form";
import { asText, type ControlProps, useControl } from "./context";
import { Labelled, Marks, ProblemText } from "./labelled";

export function Checkbox(props: ControlProps) {
  const { set, readOnly, problem } = useControl(props);
  return (
    <div class="field">
      <div class="fields-name">
        <Choice
          label={props.label}
          detail={props.field.hint}
          checked={props.value === true}
          disabled={readOnly}
          onChange={set}
        />
        <Marks {...props} />
      </div>
      <ProblemText>{problem}</ProblemText>
    </div>
  );
}

export function Select({ names = {}, ...props }: ControlProps & { names?: Record<string, string> }) {
  const { set, clear, readOnly } = useControl(props);
  const options = props.field.options ?? [];
  const stored = asText(props.value);
  const value = options.find((each) => each.normalize() === stored.normalize()) ?? stored;
  return (
    <Labelled {...props}>
      {(attributes) => (
        <select
          {...attributes}
          class="fields-short"
          value={value}
          disabled={readOnly}
          onChange={({ currentTarget }) => (currentTarget.value ? set(currentTarget.value) : clear())}
        >
          {(!props.field.required || !value) && <option value="">{props.field.required ? "Choose…" : "None"}</option>}
          {value && !options.includes(value) && <option value={value}>{value} (no longer offered)</option>}
          {options.map((each) => (
            <option key={each} value={each}>
              {names[each] ?? each}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

/** An element's `collection` holds a key, which no screen shows. */
export function CollectionChoice(props: ControlProps) {
  const collections = useCollections().data;
  const names = Object.fromEntries(collections?.map(({ key, label }) => [key, label]) ?? []);
  const options = collections ? Object.keys(names) : [asText(props.value)];
  return <Select {...props} field={{ ...props.field, options }} names={names} />;
}

export function Reference(props: ControlProps) {
  const { set, clear, readOnly } = useControl(props);
  return (
    <Labelled {...props} namesItself>
      {() => (
        <EntryPicker
          label={props.label}
          collection={props.field.collection_ref ?? ""}
          value={asText(props.value)}
          onChange={(id) => (id ? set(id) : clear(""))}
          readOnly={readOnly}
        />
      )}
    </Labelled>
  );
}
