// A product's options, such as Size and Colour, and their values.

import { useContext } from "preact/hooks";
import type { Values } from "../../../../client/http";
import { Problem } from "../../../../client/problems";
import { Setting } from "../../../../fields/context";
import { Chip, splitWords, WordsBox } from "../../../../fields/tags";
import { useAction } from "../../../../ui/action";
import { Button, IconButton } from "../../../../ui/button";
import { ask } from "../../../../ui/dialog";
import { Field, textOf } from "../../../../ui/form";
import { Icon } from "../../../../ui/icon";
import { counted } from "../../../../ui/words";
import {
  type Option,
  optionsIn,
  withCombination,
  withOption,
  withoutOption,
  withoutValue,
  withRenamed,
  withValues,
} from "./variants";

export interface Variants {
  product: string;
  /** As they are at the moment, since others may change them while a dialog is open. */
  now: () => Values[];
  set: (variants: Values[]) => void;
}

function nameIn(fields: FormData, variants: Variants, own?: string) {
  const name = textOf(fields, "name");
  const isTaken = name !== own && optionsIn(variants.now()).some((each) => each.name === name);
  if (!name || isTaken) throw new Problem("Give the option a name that no other has.");
  return name;
}

const NameField = ({ name }: { name?: string }) => (
  <Field label="Name of the option">
    <input name="name" required dir="auto" placeholder="Size" defaultValue={name} />
  </Field>
);

const addOption = (variants: Variants) =>
  ask({
    title: "Add an option",
    verb: "Add",
    body: (
      <>
        <NameField />
        <Field label="Values" hint="With commas between them. Each makes a variant, with its own price and stock.">
          <input name="values" required dir="auto" placeholder="Small, Medium, Large" />
        </Field>
      </>
    ),
    onSubmit: (fields) => {
      const values = splitWords(textOf(fields, "values"));
      if (!values.length) throw new Problem("Give it at least one value.");
      variants.set(withOption(variants.now(), { name: nameIn(fields, variants), values }, variants.product));
    },
  });

const rename = (variants: Variants, option: Option) =>
  ask({
    title: `Rename “${option.name}” or its values`,
    verb: "Rename",
    body: (
      <>
        <NameField name={option.name} />
        <div class="columns">
          {option.values.map((value, place) => (
            <Field key={value} label={`Value ${place + 1}`}>
              <input name={`value${place}`} required dir="auto" defaultValue={value} />
            </Field>
          ))}
        </div>
      </>
    ),
    onSubmit: (fields) => {
      const values = new Map(option.values.map((value, place) => [value, textOf(fields, `value${place}`) || value]));
      if (new Set(values.values()).size < values.size) throw new Problem("Two values cannot have the same name.");
      variants.set(withRenamed(variants.now(), option.name, nameIn(fields, variants, option.name), values));
    },
  });

/** Asks first if variants would go with it. */
function remove(variants: Variants, name: string, change: (now: Values[]) => Values[]) {
  const apply = () => variants.set(change(variants.now()));
  const lost = variants.now().length - change(variants.now()).length;
  if (!lost) return apply();
  const body = <p>This removes {counted(lost, "variant")} from the product.</p>;
  return ask({ title: `Remove “${name}”?`, verb: "Remove", isDangerous: true, body, onSubmit: apply });
}

const addVariant = (variants: Variants, options: Option[]) =>
  ask({
    title: "Add a variant",
    verb: "Add",
    body: options.map(({ name, values }, place) => (
      <Field key={name} label={name}>
        <select name={`option${place}`}>
          {values.map((value) => (
            <option key={value} value={value}>
              {value}
            </option>
          ))}
        </select>
      </Field>
    )),
    onSubmit: (fields) => {
      const chosen = Object.fromEntries(options.map(({ name }, place) => [name, String(fields.get(`option${place}`))]));
      const more = withCombination(variants.now(), chosen, variants.product);
      if (more.length === variants.now().length) throw new Problem("The product has that variant already.");
      variants.set(more);
    },
  });

function OptionRow({ variants, option }: { variants: Variants; option: Option }) {
  const { readOnly } = useContext(Setting);
  const { run } = useAction();
  const { name, values } = option;
  const add = (added: string[]) => {
    const fresh = added.filter((value) => !values.includes(value));
    void run(() => variants.set(withValues(variants.now(), name, fresh, variants.product)));
  };
  return (
    <fieldset class="bare entry-option" aria-label={name}>
      <b dir="auto">{name}</b>
      <div class="fields-chips">
        {values.map((value) => (
          <Chip
            key={value}
            name={value}
            onRemove={readOnly ? undefined : () => remove(variants, value, (now) => withoutValue(now, name, value))}
          >
            {value}
          </Chip>
        ))}
        {!readOnly && <WordsBox aria-label={`Add a value to ${name}`} placeholder="Add a value" onAdd={add} />}
      </div>
      {!readOnly && (
        <div class="fields-buttons">
          <IconButton icon="edit" label={`Rename ${name}`} onClick={() => rename(variants, option)} />
          <IconButton
            icon="trash"
            label={`Remove the option ${name}`}
            onClick={() => remove(variants, name, (now) => withoutOption(now, name))}
          />
        </div>
      )}
    </fieldset>
  );
}

export function Options({ variants }: { variants: Variants }) {
  const { readOnly } = useContext(Setting);
  const options = optionsIn(variants.now());
  const hasGaps = options.reduce((count, { values }) => count * values.length, 1) > variants.now().length;
  return (
    <div class="stack">
      {options.map((option) => (
        <OptionRow key={option.name} variants={variants} option={option} />
      ))}
      {!readOnly && (
        <div class="row">
          <Button class="small" onClick={() => addOption(variants)}>
            <Icon name="plus" />
            {options.length ? "Add another option" : "Add options, such as size or colour"}
          </Button>
          {hasGaps && (
            <Button class="small" onClick={() => addVariant(variants, options)}>
              <Icon name="plus" />
              Add a variant
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
