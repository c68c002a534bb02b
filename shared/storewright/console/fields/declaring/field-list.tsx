// The fields of a schema or an element, to add, change, move and remove.

import { Problem } from "../../client/problems";
import { Button } from "../../ui/button";
import { ask, showDialog } from "../../ui/dialog";
import { Icon } from "../../ui/icon";
import { labelOf } from "../declared";
import { type Declaration, inside, kindInWords, membersOf, moved, type Rearrange } from "./declarations";
import { FieldDialog, type Flag } from "./field-dialog";
import { FieldRow } from "./field-row";

export interface FieldsChange {
  /** What happens, in the person's words. Undefined for a move, which they can see. */
  said?: string;
  apply: Rearrange;
  /** The keys that lead to a field whose key changes, and its new key. */
  renamed?: { from: string[]; to: string };
}

/** What differs between a schema's fields and an element's. */
export interface FieldRules {
  flagsAt: (depth: number) => Flag[];
  /** Why the field at these keys keeps its key and kind, if it does. */
  whyFixed: (keys: string[]) => string | undefined;
  /** Top-level keys that a new field is not given. */
  reserved: string[];
  /** No field is added or removed. */
  isLocked?: boolean;
  /** The values that a top-level field has now, which a choice starts with. */
  valuesOf?: (key: string) => Promise<string[]>;
  onReshaping: string;
  onRemoval: string;
}

interface Props {
  fields: Declaration[];
  rules: FieldRules;
  onChange: (change: FieldsChange) => unknown;
  /** The keys of the groups around these. */
  within?: string[];
  groupName?: string;
}

function detailOf(field: Declaration) {
  const flags = [field.required && "required", field.general && "same in every language", field.private && "private"];
  return [kindInWords(field), ...flags].filter(Boolean).join(" · ");
}

export function FieldList({ fields, rules, onChange, within = [], groupName }: Props) {
  const change = (apply: Rearrange, more: Omit<FieldsChange, "apply"> = {}) =>
    onChange({ apply: inside(within, apply), ...more });
  const placeIn = (now: Declaration[], field: Declaration) => {
    const index = now.findIndex(({ key }) => key === field.key);
    if (index < 0) throw new Problem(`Someone else has just renamed or removed “${labelOf(field)}”.`);
    return index;
  };

  function save(field: Declaration | undefined, edit: (field: Declaration) => Declaration) {
    const edited = edit(field ?? { key: "", kind: "text" });
    if (!field) return change((now) => [...now, edited], { said: `Added the field “${labelOf(edited)}”` });
    const renamed = edited.key === field.key ? undefined : { from: [...within, field.key], to: edited.key };
    const apply: Rearrange = (now) => now.map((each, index) => (index === placeIn(now, field) ? edit(each) : each));
    return change(apply, { said: `Changed the field “${labelOf(edited)}”`, renamed });
  }

  const open = (field?: Declaration) =>
    showDialog((close) => (
      <FieldDialog
        field={field}
        taken={[...fields.map(({ key }) => key), ...(within.length ? [] : rules.reserved)].filter(
          (key) => key !== field?.key,
        )}
        flags={rules.flagsAt(within.length)}
        whyFixed={field && rules.whyFixed([...within, field.key])}
        loadValues={async () => (field && !within.length && rules.valuesOf?.(field.key)) || []}
        consequence={rules.onReshaping}
        onSubmit={(edit) => save(field, edit)}
        onClose={close}
      />
    ));

  const remove = (field: Declaration) =>
    ask({
      title: `Remove “${labelOf(field)}”?`,
      verb: "Remove field",
      isDangerous: true,
      body: <p>{rules.onRemoval}</p>,
      onSubmit: () =>
        change((now) => now.toSpliced(placeIn(now, field), 1), { said: `Removed the field “${labelOf(field)}”` }),
    });

  return (
    <div class="declared">
      <ul>
        {fields.map((field, index) => {
          const members = membersOf(field);
          return (
            <FieldRow
              key={field.key}
              name={labelOf(field)}
              detail={detailOf(field)}
              index={index}
              count={fields.length}
              onEdit={() => open(field)}
              onMove={(step) => change((now) => moved(now, placeIn(now, field), step))}
              onRemove={rules.isLocked || rules.whyFixed([...within, field.key]) ? undefined : () => remove(field)}
            >
              {members && (
                <FieldList
                  fields={members}
                  rules={rules}
                  onChange={onChange}
                  within={[...within, field.key]}
                  groupName={labelOf(field)}
                />
              )}
            </FieldRow>
          );
        })}
      </ul>
      <Button class="small" disabled={rules.isLocked} onClick={() => open()}>
        <Icon name="plus" />
        {groupName ? `Add a field to ${groupName}` : "Add a field"}
      </Button>
    </div>
  );
}
