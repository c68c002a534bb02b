// The least screen that edits a document, in place of Overview: the drafts are tested apart from any real form.

import { useState } from "preact/hooks";
import { type At, useDraft, valueAt } from "../../shared/storewright/console/drafts/draft";
import { useHere, WhoElse } from "../../shared/storewright/console/live/presence";
import { screenNamed } from "../../shared/storewright/console/screens/all";
import { Field } from "../../shared/storewright/console/ui/form";
import "../../shared/storewright/console/pages/home";

const PATH = "en/notes/tea";

function DraftForm() {
  const draft = useDraft(PATH);
  const [focused, setFocused] = useState<string>();
  useHere(PATH, focused);
  const box = (label: string, at: At) => (
    <Field label={label} problem={draft.problemAt(at)}>
      <input
        value={String(valueAt(draft.values, at) ?? "")}
        onFocus={() => setFocused(at.join("."))}
        onInput={(event) => draft.set(at, event.currentTarget.value)}
      />
    </Field>
  );
  if (draft.isLoading) return null;
  return (
    <div class="page">
      <WhoElse path={PATH} />
      {box("Title", ["title"])}
      {box("Text", ["text"])}
      {box("Heading", ["hero", "heading"])}
      {box("Lead", ["hero", "lead"])}
    </div>
  );
}

screenNamed("overview").View = DraftForm;
