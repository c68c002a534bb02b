// The page of a document that is code. It is saved when the person says so, since half a tag cannot be stored.

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { plainly, problemOf } from "../../client/problems";
import type { Draft } from "../../drafts/draft";
import { useHere, WhoElse } from "../../live/presence";
import { Button } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Empty } from "../../ui/layout";
import { Loading } from "../../ui/loaded";
import { MoreMenu } from "../../ui/more-menu";

interface Props {
  draft: Draft;
  name: string;
  /** It exists even with no document, as a built-in mail does. */
  isBuiltIn?: boolean;
  /** The keys whose editors show their own problems. */
  checkedKeys: string[];
  /** For the menu of further actions. */
  actions?: ComponentChildren;
  preview: ComponentChildren;
  children: ComponentChildren;
}

export function CodePage({ draft, name, isBuiltIn, checkedKeys, actions, preview, children }: Props) {
  useHere(draft.path);
  const isUnsaved = draft.unsaved.length > 0;
  useEffect(() => {
    const saveOnKey = (event: KeyboardEvent) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      void draft.flush();
    };
    addEventListener("keydown", saveOnKey);
    return () => removeEventListener("keydown", saveOnKey);
  }, [draft.path]);
  const discard = () =>
    ask({ title: "Discard your edits?", verb: "Discard them", isDangerous: true, onSubmit: () => draft.discard() });

  if (draft.isLoading)
    return draft.error ? <Empty title="This could not be loaded">{problemOf(draft.error)}</Empty> : <Loading />;
  if (draft.isMissing && !isBuiltIn && !isUnsaved)
    return <Empty title="This is not here">It may have been deleted.</Empty>;
  const others = draft.problems.filter(({ key }) => !checkedKeys.includes(key));
  return (
    <>
      <div class="bar building-bar">
        <h2 class="clipped" dir="auto">
          {name}
        </h2>
        <div class="row">
          <WhoElse path={draft.path} />
          {isUnsaved && (
            <Button class="quiet" onClick={discard}>
              Discard
            </Button>
          )}
          <Button class={isUnsaved ? "primary" : undefined} onClick={draft.flush}>
            Save
          </Button>
          {actions && <MoreMenu>{actions}</MoreMenu>}
        </div>
        {draft.state === "refused" && (
          <p class="notice bad" role="alert">
            Not saved. {others.map(({ message }) => plainly(message)).join(" ") || "Mend the lines that are marked."}
          </p>
        )}
      </div>
      <div class="building-preview">{preview}</div>
      <div class="stack building-form">
        <small>The preview shows what is saved.</small>
        {children}
        {draft.warning && <p class="notice">{plainly(draft.warning)}</p>}
      </div>
    </>
  );
}
