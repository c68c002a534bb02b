import { write } from "../../client/api";
import type { Values } from "../../client/http";
import { Problem } from "../../client/problems";
import { can } from "../../client/store";
import { useDraft } from "../../drafts/draft";
import { confirmDeletion, showUsedBy } from "../../entries/used-by";
import { Code } from "../../fields/code/code";
import { useTemplateProblems } from "../../fields/code/problems";
import { FieldList, type FieldRules, type FieldsChange } from "../../fields/declaring/field-list";
import { FieldsForm } from "../../fields/form";
import { Preview } from "../../preview/preview";
import { toastChange } from "../../review/change";
import { Button } from "../../ui/button";
import { Choice, Field } from "../../ui/form";
import { go, route } from "../../ui/place";
import { words } from "../../ui/words";
import { textIn } from "../building/building";
import { CodePage } from "../building/code-page";
import { declaredIn, saveFields } from "../building/saving-fields";

const RULES: FieldRules = {
  reserved: [],
  flagsAt: () => ["required"],
  whyFixed: () => undefined,
  onReshaping: "Every page that has this element keeps its values. If a value would be lost, nothing is changed.",
  onRemoval: "It is no longer shown for editing. Pages keep their values, and Undo brings the field back.",
};

export function ElementEditor({ id }: { id: string }) {
  const path = `elements/${id}`;
  const draft = useDraft(path, { isManual: true });
  const { values } = draft;
  const name = textIn(values.name) || words(id);
  const fields = declaredIn(values.fields);
  const problems = useTemplateProblems({ html: textIn(values.html), css: textIn(values.css) });
  const code = (key: string) => ({ value: textIn(values[key]), onChange: (text: string) => draft.set([key], text) });

  async function changeFields(change: FieldsChange) {
    // The store renames the field in the HTML and the sample that it has.
    if (change.renamed && draft.unsaved.length)
      throw new Problem("First save or discard your other edits to this element.");
    await saveFields(path, change, (request) => write("/admin/elements/change", { elementId: id, ...request }));
    await draft.reload();
  }

  async function remove() {
    const done = await confirmDeletion({
      title: `Delete “${name}”?`,
      path,
      remove: () => write("/admin/delete", { path, via: "console" }),
    });
    if (!done) return;
    await draft.discard();
    toastChange(`Deleted “${name}”`, done.changeId);
    go(route("elements"));
  }

  return (
    <CodePage
      draft={draft}
      name={name}
      checkedKeys={["html", "css"]}
      preview={<Preview target={{ elementId: id }} width="tablet" />}
      actions={
        <>
          <Button onClick={() => showUsedBy(path, name)}>Used by</Button>
          <Button onClick={remove}>Delete this element</Button>
        </>
      }
    >
      <Field label="Name">
        <input
          dir="auto"
          placeholder={words(id)}
          value={textIn(values.name)}
          onInput={(event) => draft.set(["name"], event.currentTarget.value)}
        />
      </Field>
      <Choice
        label="Offer it as a section of pages"
        checked={Boolean(values.section)}
        onChange={(is) => draft.set(["section"], is)}
      />
      <Code label="HTML" language="html" problems={problems.html} {...code("html")} />
      <Code label="CSS" language="css" problems={problems.css} readOnly={!can("styles.write")} {...code("css")} />
      <Code label="Script" language="javascript" readOnly={!can("scripts.write")} {...code("js")} />
      <div>
        <h3>Fields</h3>
        <small>What is filled in wherever the element is placed. A change here is saved at once.</small>
      </div>
      <FieldList fields={fields} rules={RULES} onChange={changeFields} />
      <details>
        <summary>Sample data</summary>
        <FieldsForm
          fields={fields}
          values={(values.sample ?? {}) as Values}
          onSet={(at, value) => draft.set(["sample", ...at], value)}
        />
      </details>
    </CodePage>
  );
}
