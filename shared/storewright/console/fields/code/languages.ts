import { css } from "@codemirror/lang-css";
import { html } from "@codemirror/lang-html";
import { javascript } from "@codemirror/lang-javascript";
import { json } from "@codemirror/lang-json";
import { Decoration, MatchDecorator, ViewPlugin } from "@codemirror/view";

const tags = new MatchDecorator({
  regexp: /\{\{[^{}]*\}\}|\{\{\{[^{}]*\}\}\}/g,
  decoration: Decoration.mark({ class: "cm-tag" }),
});

/** Marks a template's {{tags}}, which HTML's grammar takes for text. */
const handlebars = ViewPlugin.define(
  (view) => ({
    marks: tags.createDeco(view),
    update(update) {
      this.marks = tags.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export const LANGUAGES = { html: () => [html(), handlebars], css, javascript, json };
