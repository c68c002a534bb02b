// The controls for any declared fields: an entry's, a section's, an element's sample.

import type { ComponentChildren } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Values } from "../client/http";
import { type At, isObject } from "../drafts/values";
import { useHere } from "../live/presence";
import { type FormSetting, Setting } from "./context";
import { Control } from "./control";
import { type Declared, labelOf } from "./declared";
import "./fields.css";

export type { Declared } from "./declared";

export interface FieldsFormProps extends FormSetting {
  fields: readonly Declared[];
  values: Values;
}

export const FieldsForm = ({ fields, values, ...setting }: FieldsFormProps) => (
  <Setting.Provider value={setting}>
    <div class="fields">
      <Fields fields={fields} values={values} />
    </div>
  </Setting.Provider>
);

/** Some templates read a picture's description from a field beside it, such as `imageAlt`. One box fills both. */
function DescribedImage({ field, values }: { field: Declared; values: Values }) {
  const setting = useContext(Setting);
  const altKey = `${field.key}Alt`;
  const picture = values[field.key];
  const onSet = (at: At, value: unknown) => {
    setting.onSet(at, value);
    if (at[1] === "alt") setting.onSet([altKey], value);
  };
  const described = isObject(picture) && values[altKey] ? { ...picture, alt: values[altKey] } : picture;
  return (
    <Setting.Provider value={{ ...setting, onSet }}>
      <Control field={field} label={labelOf(field)} value={described} at={[field.key]} />
    </Setting.Provider>
  );
}

/** For a screen that lays its fields out by itself, inside a `Setting`. */
export function Fields({ fields, values }: Pick<FieldsFormProps, "fields" | "values">) {
  const describes = (text: Declared, image: Declared) =>
    image.kind === "image" && text.key === `${image.key}Alt` && text.kind === "text" && !text.required;
  const shown = fields.filter((field) => !fields.some((other) => describes(field, other)));
  return (
    <>
      {shown.map((field) => (
        <Slot key={field.key} name={field.key}>
          {fields.some((other) => describes(other, field)) ? (
            <DescribedImage field={field} values={values} />
          ) : (
            <Control field={field} label={labelOf(field)} value={values[field.key]} at={[field.key]} />
          )}
        </Slot>
      ))}
    </>
  );
}

/** Tells others when the person is in this field, and keeps it still while an input method composes a word. */
export function Slot({ name, children }: { name: string; children: ComponentChildren }) {
  const { draft, within = [] } = useContext(Setting);
  const [hasFocus, setFocus] = useState(false);
  const release = useRef<() => void>(undefined);
  const place = [...within, name];
  useHere(hasFocus ? draft?.path : undefined, place.join("."));
  const hold = () => {
    release.current ??= draft?.hold(place);
  };
  const letGo = () => {
    release.current?.();
    release.current = undefined;
  };
  useEffect(() => letGo, []);
  return (
    <div
      class="fields-slot"
      onFocusIn={() => setFocus(true)}
      onFocusOut={() => {
        setFocus(false);
        letGo();
      }}
      onCompositionStart={hold}
      onCompositionEnd={letGo}
    >
      {children}
    </div>
  );
}
