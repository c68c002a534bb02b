// Each colour in light and in dark, with a warning where text would be hard to read.

import { type Draft, valueAt } from "../../drafts/draft";
import { words } from "../../ui/words";

export interface ListedToken {
  cssVar: string;
  value: string;
  darkValue?: string;
}

type Mode = "light" | "dark";

const MODES: Mode[] = ["light", "dark"];
const HEX = /^#[0-9a-f]{6}$/i;
const NAMES: Record<string, string> = {
  bg: "Page",
  surface: "Cards and bands",
  muted: "Quiet text",
  border: "Lines",
  "on-primary": "Text on primary",
  "on-accent": "Text on accent",
  danger: "Errors",
};
/** What each colour of text is read against. */
const GROUNDS: Record<string, string[]> = {
  text: ["bg", "surface"],
  muted: ["bg", "surface"],
  primary: ["bg"],
  "on-primary": ["primary"],
  "on-accent": ["accent"],
};
const LEAST_CONTRAST = 4.5;

const nameOf = (key: string) => NAMES[key] ?? words(key);

/** As WCAG defines it. */
function luminance(hex: string) {
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => {
    const share = Number.parseInt(hex.slice(1 + at * 2, 3 + at * 2), 16) / 255;
    return sum + weight * (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
  }, 0);
}

function isHardToRead(text = "", ground = "") {
  if (!HEX.test(text) || !HEX.test(ground)) return false;
  const both = [luminance(text) + 0.05, luminance(ground) + 0.05];
  return Math.max(...both) / Math.min(...both) < LEAST_CONTRAST;
}

/** `listed` has every colour as the site resolves it, also those that the store has not set. */
export function Colours({ draft, listed }: { draft: Draft; listed: ListedToken[] }) {
  const colours = new Map(
    listed.map(({ cssVar, value, darkValue = value }) => {
      const key = cssVar.slice("--color-".length);
      const own = valueAt(draft.values, ["color", key]);
      const inMode = (mode: Mode) => (typeof own === "string" ? own : valueAt(draft.values, ["color", key, mode]));
      return [key, { light: String(inMode("light") ?? value), dark: String(inMode("dark") ?? darkValue) }];
    }),
  );
  const { scheme } = draft.values;
  const modes = MODES.filter((mode) => scheme === mode || !MODES.includes(scheme as Mode));
  const row = ([key, pair]: [string, Record<Mode, string>]) => {
    const faint = modes.flatMap((mode) => {
      const ground = GROUNDS[key]?.find((each) => isHardToRead(pair[mode], colours.get(each)?.[mode]));
      return ground ? [`Hard to read on “${nameOf(ground)}” in ${mode}.`] : [];
    });
    const note = draft.problemAt(["color", key]) ?? faint.join(" ");
    return (
      <div key={key} class="design-colour">
        <span>{nameOf(key)}</span>
        {modes.map((mode) => (
          <input
            key={mode}
            // Whether it is a picker goes by what is saved, so that it does not change while the person types.
            type={(isPickable(listed, key) ? "color" : "text") as "color"}
            aria-label={`${nameOf(key)}, ${mode}`}
            value={pair[mode]}
            onInput={(event) => draft.set(["color", key], { ...pair, [mode]: event.currentTarget.value })}
          />
        ))}
        {note && <small class="problem">{note}</small>}
      </div>
    );
  };
  const isTint = ([key]: [string, unknown]) => /-\d+$/.test(key);
  const tints = [...colours].filter(isTint);
  return (
    <fieldset class="bare design-group">
      <legend>Colours</legend>
      <div class="design-colour muted" aria-hidden="true">
        <span />
        {modes.map((mode) => (
          <small key={mode}>{words(mode)}</small>
        ))}
      </div>
      {[...colours].filter((each) => !isTint(each)).map(row)}
      {tints.length > 0 && (
        <details>
          <summary>Tints</summary>
          <div class="design-group">{tints.map(row)}</div>
        </details>
      )}
    </fieldset>
  );
}

const isPickable = (listed: ListedToken[], key: string) =>
  listed.some(
    ({ cssVar, value, darkValue = value }) => cssVar === `--color-${key}` && HEX.test(value) && HEX.test(darkValue),
  );
