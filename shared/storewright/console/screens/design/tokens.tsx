// The design by hand. Each control saves by itself, and the preview follows.

import { useState } from "preact/hooks";
import { tool } from "../../client/api";
import { type Draft, useDraft, valueAt } from "../../drafts/draft";
import { touches } from "../../live/changes";
import { useHere, WhoElse } from "../../live/presence";
import { useQuery } from "../../live/query";
import { Field } from "../../ui/form";
import { Loaded } from "../../ui/loaded";
import { Colours, type ListedToken } from "./colours";

const PATH = "setup/design";
const OTHER = "other";

const SCHEMES = { "As each visitor prefers": "auto", "Always light": "light", "Always dark": "dark" };
// Fonts that devices already have, so that a page needs no download.
const FONTS = {
  System: 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
  Geometric: 'Avenir, "Century Gothic", Montserrat, "URW Gothic", sans-serif',
  Humanist: 'Seravek, "Gill Sans", Calibri, "DejaVu Sans", sans-serif',
  Rounded: 'ui-rounded, "Arial Rounded MT Bold", Quicksand, sans-serif',
  Bookish: '"Iowan Old Style", "Palatino Linotype", Palatino, Georgia, serif',
  Elegant: 'Didot, "Bodoni MT", "Noto Serif Display", Georgia, serif',
  Slab: 'Rockwell, "Roboto Slab", "DejaVu Serif", serif',
  Typewriter: 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace',
};
const CORNERS = { Square: "0", "Slightly round": "0.25rem", Round: "0.5rem", Rounder: "1rem", "Very round": "1.5rem" };
const FONT_HINT = "Names of fonts, such as: Georgia, serif";
const SIZE_HINT = "A size, such as 12px";

const TOKENS = {
  Fonts: [
    { at: ["font", "heading"], label: "Headings", choices: FONTS, hint: FONT_HINT },
    { at: ["font", "body"], label: "Body text", choices: FONTS, hint: FONT_HINT },
    {
      at: ["text", "md"],
      label: "Size of body text",
      choices: { Small: "0.9375rem", Large: "1.125rem", Larger: "1.25rem" },
      hint: SIZE_HINT,
    },
  ],
  Corners: [
    { at: ["radius", "button"], label: "Buttons", choices: { ...CORNERS, Pill: "999px" }, hint: SIZE_HINT },
    { at: ["radius", "sm"], label: "Small things", choices: CORNERS, hint: SIZE_HINT },
    { at: ["radius", "md"], label: "Medium things", choices: CORNERS, hint: SIZE_HINT },
    { at: ["radius", "lg"], label: "Large things", choices: CORNERS, hint: SIZE_HINT },
  ],
  Layout: [
    {
      at: ["width", "page"],
      label: "Width of the page",
      choices: { Narrow: "60rem", Wide: "90rem" },
      hint: "A size, such as 1100px",
    },
  ],
};

export function Tokens() {
  const draft = useDraft(PATH);
  useHere(PATH);
  const listed = useQuery(
    "colours",
    async () =>
      (await tool<{ tokens: { colors: ListedToken[] } }>("site_list_tokens", { family: "colors" })).tokens.colors,
    (change) => touches(change, PATH),
  );
  const query = draft.isLoading ? { data: undefined, error: draft.error, reload: draft.reload } : listed;
  return (
    <Loaded query={query}>
      {(colours) => (
        <div class="stack">
          <WhoElse path={PATH} />
          <Field label="Light or dark">
            <select
              value={String(draft.values.scheme ?? "auto")}
              onChange={(event) => draft.set(["scheme"], event.currentTarget.value)}
            >
              <Options choices={SCHEMES} />
            </select>
          </Field>
          <Colours draft={draft} listed={colours} />
          {Object.entries(TOKENS).map(([legend, tokens]) => (
            <fieldset key={legend} class="bare design-group">
              <legend>{legend}</legend>
              {tokens.map((token) => (
                <Token key={token.label} draft={draft} {...token} />
              ))}
            </fieldset>
          ))}
        </div>
      )}
    </Loaded>
  );
}

const Options = ({ choices }: { choices: Record<string, string> }) =>
  Object.entries(choices).map(([label, value]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

interface TokenProps {
  draft: Draft;
  at: string[];
  label: string;
  choices: Record<string, string>;
  hint: string;
}

/** A few good values to choose from, and a box for any other. */
function Token({ draft, at, label, choices, hint }: TokenProps) {
  const [isTyping, setTyping] = useState(false);
  const value = String(valueAt(draft.values, [...at, "light"]) ?? valueAt(draft.values, at) ?? "");
  const isOther = isTyping || (value !== "" && !Object.values(choices).includes(value));
  const choose = (chosen: string) => {
    setTyping(chosen === OTHER);
    if (chosen !== OTHER) draft.set(at, chosen || undefined);
  };
  const type = (typed: string) => {
    setTyping(true);
    draft.set(at, typed || undefined);
  };
  return (
    <>
      <Field label={label}>
        <select value={isOther ? OTHER : value} onChange={(event) => choose(event.currentTarget.value)}>
          <Options choices={{ Standard: "", ...choices, "Your own…": OTHER }} />
        </select>
      </Field>
      {isOther && (
        <Field label={<span class="unseen">{label}, your own</span>} hint={hint} problem={draft.problemAt(at)}>
          <input value={value} spellcheck={false} onInput={(event) => type(event.currentTarget.value)} />
        </Field>
      )}
    </>
  );
}
