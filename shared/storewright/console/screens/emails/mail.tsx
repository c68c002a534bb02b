import { useEffect, useRef } from "preact/hooks";
import { core, write } from "../../client/api";
import type { Values } from "../../client/http";
import { useDraft } from "../../drafts/draft";
import { confirmDeletion } from "../../entries/used-by";
import { Code } from "../../fields/code/code";
import { useTemplateProblems } from "../../fields/code/problems";
import type { Declared } from "../../fields/declared";
import { FieldsForm } from "../../fields/form";
import { Preview } from "../../preview/preview";
import { toastChange } from "../../review/change";
import { Button } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Field, textOf } from "../../ui/form";
import { go, route } from "../../ui/place";
import { words } from "../../ui/words";
import { textIn } from "../building/building";
import { CodePage } from "../building/code-page";
import { fieldsLike } from "./sample";

export const MAIL_FOLDER = "templates/store";

async function usualMail(id: string) {
  const { templates } = await core("/project/orders/templates", {});
  const { name, subject, data, sample } = templates.find((each) => each.id === id) ?? {};
  return { name, subject, data, sample };
}

/** With `hasUsual`, the mail is sent even if the store has no template of its own. */
export function MailEditor({ id, hasUsual }: { id: string; hasUsual: boolean }) {
  const path = `${MAIL_FOLDER}/${id}`;
  const draft = useDraft(path, { isManual: true, startFrom: hasUsual ? () => usualMail(id) : undefined });
  const isUsualAgain = hasUsual && draft.isDeleted && !draft.unsaved.length;
  useEffect(() => void (isUsualAgain && draft.discard()), [isUsualAgain]);
  const { values } = draft;
  const name = textIn(values.name) || words(id);
  const sample = (values.sample ?? {}) as Values;
  // A value that is emptied keeps its control.
  const seen = useRef(new Map<string, Declared>()).current;
  for (const field of fieldsLike(sample)) if (!seen.has(field.key)) seen.set(field.key, field);
  const problems = useTemplateProblems({ html: textIn(values.data), isMail: true });
  const text = (key: string, label: string) => (
    <Field label={label} problem={draft.problemAt([key])}>
      <input dir="auto" value={textIn(values[key])} onInput={(event) => draft.set([key], event.currentTarget.value)} />
    </Field>
  );

  async function remove() {
    const erase = () => write("/admin/delete", { path, via: "console" });
    const done = await (hasUsual
      ? ask({
          title: "Go back to the usual mail?",
          verb: "Go back",
          body: <p>You can undo this in History.</p>,
          onSubmit: erase,
        })
      : confirmDeletion({ title: `Delete “${name}”?`, path, remove: erase }));
    if (!done) return;
    await draft.discard();
    toastChange(hasUsual ? `“${name}” is the usual mail again` : `Deleted “${name}”`, done.changeId);
    if (!hasUsual) go(route("emails"));
  }

  const addValue = () =>
    ask({
      title: "New sample value",
      verb: "Add",
      body: (
        <Field label="Name in the template" hint="For {{city}}, that is city.">
          <input name="key" required pattern="[A-Za-z_]\w*" />
        </Field>
      ),
      onSubmit: (fields) => draft.set(["sample"], { [textOf(fields, "key")]: "", ...sample }),
    });

  return (
    <CodePage
      draft={draft}
      name={name}
      isBuiltIn={hasUsual}
      checkedKeys={["data", "subject"]}
      preview={<Preview render={() => core("/project/render/template", { templateId: id })} width="tablet" />}
      actions={
        !draft.isMissing && (
          <Button onClick={remove}>{hasUsual ? "Go back to the usual mail" : "Delete this template"}</Button>
        )
      }
    >
      {draft.isMissing && hasUsual && (
        <p class="notice">This is the usual mail. Edit and save it to make it your own.</p>
      )}
      {text("name", "Name")}
      {text("subject", "Subject")}
      <Code
        label="HTML"
        language="html"
        value={textIn(values.data)}
        onChange={(html) => draft.set(["data"], html)}
        problems={problems.html}
      />
      <details>
        <summary>Sample data</summary>
        <div class="stack">
          <FieldsForm
            fields={[...seen.values()]}
            values={sample}
            onSet={(at, value) => draft.set(["sample", ...at], value)}
          />
          <div>
            <Button class="small" onClick={addValue}>
              Add a value
            </Button>
          </div>
        </div>
      </details>
    </CodePage>
  );
}
