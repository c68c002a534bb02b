import { useState } from "preact/hooks";
import { Button, IconButton } from "../../../ui/button";
import { Field } from "../../../ui/form";
import type { Option } from "./names";
import { Options } from "./options";
import "./parts.css";

interface Props {
  label: string;
  hint: string;
  /** The name under which a form gets each of them. */
  name: string;
  options: () => Option[];
  nameOf: (value: string) => string;
  initial?: string[];
}

/** Several values out of a long list, for a form. One that is picked but not yet added counts too. */
export function ChosenList({ label, hint, name, options, nameOf, initial = [] }: Props) {
  const [chosen, setChosen] = useState(initial);
  const [picked, pick] = useState("");
  const add = () => {
    if (picked) setChosen([...chosen, picked]);
    pick("");
  };
  return (
    <div class="settings-chosen">
      {chosen.map((value) => (
        <input key={value} type="hidden" name={name} value={value} />
      ))}
      <Field label={label} hint={hint}>
        <select name={picked ? name : undefined} value={picked} onChange={(event) => pick(event.currentTarget.value)}>
          <option value="">Choose…</option>
          <Options of={options} without={chosen} />
        </select>
      </Field>
      <Button onClick={add}>Add</Button>
      <div class="row">
        {chosen.map((value) => (
          <span key={value} class="settings-chip">
            {nameOf(value)}
            <IconButton
              icon="close"
              label={`Remove ${nameOf(value)}`}
              onClick={() => setChosen(chosen.filter((each) => each !== value))}
            />
          </span>
        ))}
      </div>
    </div>
  );
}
