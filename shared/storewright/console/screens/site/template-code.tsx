// A template's code. It is saved when the person says so, since half a tag breaks every page that uses it.

import { useState } from "preact/hooks";
import { problemOf } from "../../client/problems";
import { can } from "../../client/store";
import { useDraft } from "../../drafts/draft";
import { Code } from "../../fields/code/code";
import { useTemplateProblems } from "../../fields/code/problems";
import { useHere, WhoElse } from "../../live/presence";
import { Button } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { ProblemNote } from "../../ui/form";
import { Loading } from "../../ui/loaded";
import { reachOfTemplate } from "./sources";

const PARTS = [
  { key: "html", label: "HTML", language: "html" },
  { key: "css", label: "CSS", language: "css" },
  { key: "js", label: "Script", language: "javascript" },
] as const;

export function TemplateCode({ id }: { id: string }) {
  const path = `templates/web/${id}`;
  const draft = useDraft(path, { isManual: true });
  const [part, setPart] = useState<(typeof PARTS)[number]>(PARTS[0]);
  const textOf = (key: string) => String(draft.values[key] ?? "");
  const problems = useTemplateProblems({ html: textOf("html"), css: textOf("css"), isLayout: id === "layout" });
  useHere(path);
  if (draft.isLoading) return draft.error ? <ProblemNote problem={problemOf(draft.error)} /> : <Loading />;
  const discard = () =>
    ask({ title: "Discard your edits?", verb: "Discard them", isDangerous: true, onSubmit: () => draft.discard() });
  return (
    <>
      <div class="row spread site-heading">
        <div class="row">
          {PARTS.map((each) => (
            <Button key={each.key} class="small quiet" aria-pressed={each === part} onClick={() => setPart(each)}>
              {each.label}
            </Button>
          ))}
          <small>{reachOfTemplate(path)}</small>
        </div>
        <div class="row">
          <WhoElse path={path} />
          {draft.unsaved.length > 0 && (
            <Button class="small quiet" onClick={discard}>
              Discard
            </Button>
          )}
          {can("templates.write") && (
            <Button class="small primary" onClick={draft.flush}>
              Save
            </Button>
          )}
        </div>
      </div>
      <ProblemNote problem={PARTS.map(({ key }) => draft.problemAt([key])).find(Boolean) ?? ""} />
      <Code
        key={part.key}
        label={part.label}
        isLabelHidden
        language={part.language}
        value={textOf(part.key)}
        onChange={(text) => draft.set([part.key], text)}
        problems={part.key === "js" ? undefined : problems[part.key]}
        readOnly={!can(part.key === "js" ? "scripts.write" : "templates.write")}
      />
    </>
  );
}
