// The code editor in the console's colours. Its custom properties and colour scheme reach into the shadow root.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const COLOURS = HighlightStyle.define([
  { tag: [tags.tagName, tags.keyword, tags.className], color: "var(--accent)" },
  { tag: [tags.attributeName, tags.propertyName], color: "light-dark(#1f5aa6, #8fbcf7)" },
  { tag: [tags.string, tags.attributeValue, tags.number, tags.atom, tags.bool], color: "light-dark(#8a4b08, #e5b877)" },
  { tag: [tags.comment, tags.angleBracket], color: "var(--muted)" },
]);

const FRAME = EditorView.theme({
  "&": { maxHeight: "var(--code-height, 65dvh)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit" },
  ".cm-content": { minHeight: "6rem", caretColor: "var(--text)" },
  ".cm-gutters": { border: "0", background: "var(--page)", color: "var(--muted)" },
  ".cm-tag, .cm-tag *": { color: "light-dark(#7a2fa3, #dba9f7)" },
  // CodeMirror draws these with data: pictures, which the console's policy refuses.
  ".cm-lintRange": { backgroundImage: "none", textDecoration: "underline wavy var(--danger)" },
  ".cm-lint-marker": { content: "normal", borderRadius: "50%", background: "var(--danger)", scale: "0.7" },
  ".cm-selectionMatch": { background: "var(--tint)" },
  ".cm-searchMatch": { background: "var(--notice-tint)" },
  ".cm-tooltip, .cm-panels": { border: "1px solid var(--line)", background: "var(--card)", color: "var(--text)" },
  ".cm-button, .cm-textfield": { border: "1px solid var(--edge)", background: "var(--card)", fontSize: "inherit" },
});

export const THEME = [FRAME, syntaxHighlighting(COLOURS)];
