import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { placeIn } from "../../drafts/caret";
import { Button } from "../../ui/button";
import type { CodeProblem, CodeProps } from "./code";
import { LANGUAGES } from "./languages";
import { THEME } from "./theme";
import "./code.css";

// Tab is not bound, so that it leaves the editor as it does any other control.
const EDITING = [
  lineNumbers(),
  lintGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ activateOnTyping: false }),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap]),
  EditorView.lineWrapping,
  THEME,
];
const settings = new Compartment();

const lineOf = (doc: Text, number: number) => doc.line(Math.max(1, Math.min(number, doc.lines)));

function diagnosticsOf(doc: Text, problems: readonly CodeProblem[]): Diagnostic[] {
  return problems.flatMap(({ line, message, isWarning }) => {
    if (!line) return [];
    const { from, to, text } = lineOf(doc, line);
    return { from: from + Math.max(0, text.search(/\S/)), to, message, severity: isWarning ? "warning" : "error" };
  });
}

/** Replaces only what differs, so that the scroll position and Undo hold. */
function follow(view: EditorView, value: string) {
  const before = view.state.doc.toString();
  const after = value.replace(/\r\n?/g, "\n");
  if (before === after) return;
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  let kept = 0;
  while (from < shorter && before[from] === after[from]) from += 1;
  while (from + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept += 1;
  const { anchor, head } = view.state.selection.main;
  const moved = (place: number) => Math.min(placeIn(after, before, place), after.length);
  view.dispatch({
    changes: { from, to: before.length - kept, insert: after.slice(from, after.length - kept) },
    selection: { anchor: moved(anchor), head: moved(head) },
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}

export function CodeEditor(props: CodeProps) {
  const { label, language, value, problems = [], readOnly = false, isLabelHidden } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    // In a shadow root, CodeMirror's styles are a constructed sheet, which the console's policy allows.
    const root = host.current?.attachShadow({ mode: "open" });
    const report = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((each) => each.annotation(Transaction.remote))) return;
      const { value, onChange } = latest.current;
      onChange(state.doc.sliceString(0, undefined, value.includes("\r\n") ? "\r\n" : "\n"));
    });
    const extensions = [EDITING, settings.of([]), report];
    view.current = new EditorView({ doc: latest.current.value, extensions, parent: root, root });
    return () => view.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    const named = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    view.current?.dispatch({
      effects: settings.reconfigure([LANGUAGES[language](), EditorState.readOnly.of(readOnly), named]),
    });
  }, [label, language, readOnly]);
  useLayoutEffect(() => void (view.current && follow(view.current, value)), [value]);
  useLayoutEffect(() => {
    const state = view.current?.state;
    if (state) view.current?.dispatch(setDiagnostics(state, diagnosticsOf(state.doc, problems)));
  }, [JSON.stringify(problems)]);

  const goTo = (line: number) => {
    view.current?.dispatch({ selection: { anchor: lineOf(view.current.state.doc, line).to }, scrollIntoView: true });
    view.current?.focus();
  };
  return (
    <div class="field">
      {!isLabelHidden && <b>{label}</b>}
      <div ref={host} class={problems.some((each) => !each.isWarning) ? "code faulty" : "code"} dir="ltr" />
      <div class="code-problems" aria-live="polite">
        {problems.map(({ line, message, isWarning }) => (
          <p key={`${line} ${message}`} class={isWarning ? "muted" : "problem"}>
            {line ? (
              <Button class="link" onClick={() => goTo(line)}>
                Line {line}
              </Button>
            ) : null}{" "}
            {message}
          </p>
        ))}
      </div>
    </div>
  );
}
