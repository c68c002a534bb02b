// Values that no field describes, such as structured data. Each gets the control that its value calls for.

import { useRef, useState } from "preact/hooks";
import { Problem } from "../client/problems";
import { isObject } from "../drafts/values";
import { Button, IconButton } from "../ui/button";
import { ask } from "../ui/dialog";
import { Field, textOf } from "../ui/form";
import { Icon } from "../ui/icon";
import { words } from "../ui/words";
import { type ControlProps, useControl } from "./context";
import { Control } from "./control";
import { blankOf, kindOf } from "./declared";
import { Group } from "./labelled";

const KINDS = { textarea: "Text", number: "A number", boolean: "Yes or no", object: "A group", list: "A list" };

export function Undeclared({ name, value, at }: Pick<ControlProps, "value" | "at"> & { name: string }) {
  // An emptied number is null, which says nothing of its kind.
  const kind = useRef(kindOf(value));
  if (value != null) kind.current = kindOf(value);
  const field = { kind: kind.current, isUndeclared: true };
  const { set, readOnly } = useControl({ field, at });
  const label = words(name.replace("@", ""));
  return (
    <div class="fields-row named">
      <Control field={field} label={label} value={value} at={at} />
      {!readOnly && <IconButton icon="trash" label={`Remove ${label}`} onClick={() => set(undefined)} />}
    </div>
  );
}

export function FreeObject(props: ControlProps) {
  const { onSet, readOnly } = useControl(props);
  const members = isObject(props.value) ? props.value : {};
  const add = (fields: FormData) => {
    const name = textOf(fields, "name");
    if (!name || Object.hasOwn(members, name)) throw new Problem("Give it a name that no other value here has.");
    onSet([...props.at, name], blankOf({ kind: textOf(fields, "kind") }));
  };
  const body = (
    <>
      <Field label="Name">
        <input name="name" required />
      </Field>
      <Field label="It holds">
        <select name="kind">
          {Object.entries(KINDS).map(([kind, said]) => (
            <option key={kind} value={kind}>
              {said}
            </option>
          ))}
        </select>
      </Field>
    </>
  );
  return (
    <Group {...props} isBoxed>
      {Object.entries(members).map(([name, value]) => (
        <Undeclared key={name} name={name} value={value} at={[...props.at, name]} />
      ))}
      {!readOnly && (
        <Button
          class="small fields-add"
          aria-label={`Add a value to ${props.label}`}
          onClick={() => ask({ title: "Add a value", verb: "Add", body, onSubmit: add })}
        >
          <Icon name="plus" />
          Add a value
        </Button>
      )}
    </Group>
  );
}

export function StructuredData(props: ControlProps) {
  const [isOpen, setOpen] = useState(false);
  const { problem } = useControl(props);
  const field = {
    kind: Array.isArray(props.value) ? "list" : "object",
    hint: "What search engines read about this page. The assistant can write it for you.",
  };
  return (
    <details
      class="fields-details"
      open={isOpen || Boolean(problem)}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>{props.label}</summary>
      {isOpen && <Control {...props} field={field} isLabelHidden />}
    </details>
  );
}
