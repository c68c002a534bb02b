// Chooses the control for a field's kind.

import type { ComponentType } from "preact";
import { valueAt } from "../drafts/values";
import { Button } from "../ui/button";
import { Checkbox, CollectionChoice, Reference, Select } from "./choices";
import { type ControlProps, useControl } from "./context";
import { type Control as ControlName, controlOf, type Declared, fits, kindOf, labelOf } from "./declared";
import { FormBuilder } from "./form-builder/form-builder";
import { Group, Labelled } from "./labelled";
import { List } from "./list";
import { FileControl, Image } from "./media";
import { NumberControl } from "./numbers";
import { Placement } from "./placement";
import { Seo } from "./seo";
import { Address, Colour, Embed, IconControl, Rich, Text, Textarea } from "./texts";
import { DateControl, DateTime } from "./times";
import { FreeObject, StructuredData } from "./undeclared";

export const Members = ({
  fields,
  value,
  at,
}: Pick<ControlProps, "value" | "at"> & { fields: readonly Declared[] }) => (
  <>
    {fields.map((field) => (
      <Control
        key={field.key}
        field={field}
        label={labelOf(field)}
        value={valueAt(value, [field.key])}
        at={[...at, field.key]}
      />
    ))}
  </>
);

function ObjectControl(props: ControlProps) {
  if (!props.field.fields?.length) return <FreeObject {...props} />;
  return (
    <Group {...props} isBoxed>
      <Members fields={props.field.fields} value={props.value} at={props.at} />
    </Group>
  );
}

function FormControl(props: ControlProps) {
  const { set, readOnly } = useControl(props);
  return (
    <Labelled {...props} namesItself>
      {() => <FormBuilder label={props.label} value={props.value} onChange={set} readOnly={readOnly} isLabelHidden />}
    </Labelled>
  );
}

/** A value that was stored under another kind stays in view, as what it is. */
function Misfit(props: ControlProps) {
  const { clear, readOnly } = useControl(props);
  return (
    <div class="fields">
      <Control {...props} field={{ kind: kindOf(props.value), isUndeclared: true }} />
      <p class="notice row spread">
        This was saved before the field changed its kind.
        <Button class="small" disabled={readOnly} onClick={() => clear()}>
          Clear it
        </Button>
      </p>
    </div>
  );
}

// The controls of lists and groups import this module, so they are looked up only once all have loaded.
function componentFor(field: ControlProps["field"]): ComponentType<ControlProps> {
  const namesCollection = "key" in field && field.key === "collection" && field.translate === false;
  if (namesCollection && field.kind === "text") return CollectionChoice;
  const byKind: Record<string, ComponentType<ControlProps> | undefined> = {
    url: Address,
    embed: Embed,
    icon: IconControl,
    form: FormControl,
  };
  const byControl: Record<ControlName, ComponentType<ControlProps>> = {
    text: Text,
    email: Text,
    textarea: Textarea,
    richText: Rich,
    number: NumberControl,
    checkbox: Checkbox,
    date: DateControl,
    datetime: DateTime,
    select: Select,
    color: Colour,
    image: Image,
    file: FileControl,
    reference: field.collection_ref ? Reference : Text,
    object: ObjectControl,
    list: List,
    placement: Placement,
    seo: Seo,
    json: StructuredData,
  };
  return byKind[field.kind] ?? byControl[controlOf(field)];
}

export function Control(props: ControlProps) {
  const Component = fits(props.field, props.value) ? componentFor(props.field) : Misfit;
  return <Component {...props} />;
}
