// The cards on which a person chooses a value, and how each shows the answer afterwards.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/button";
import { Choice, Field } from "../ui/form";
import { words } from "../ui/words";

/** What the picker tools put on their cards. */
export interface Offered {
  question?: string;
  suggestions?: string[];
  fonts?: { name: string; stack: string }[];
  radii?: number[];
  options?: string[];
  multiple?: boolean;
}

interface Props {
  offered: Offered;
  answer: (value: unknown) => void;
}

interface Picker {
  title: string;
  Choices: (props: Props) => ComponentChildren;
  shown?: (value: unknown, offered: Offered) => ComponentChildren;
}

const COLOURS = ["#1d6b56", "#2450c8", "#9c4423", "#7a3fb0", "#b3261e", "#1b1d22"];

function Colours({ offered, answer }: Props) {
  const colours = offered.suggestions?.length ? offered.suggestions : COLOURS;
  const [chosen, choose] = useState(colours[0]);
  return (
    <>
      <div class="row">
        {colours.map((colour) => (
          <Button
            key={colour}
            class="chat-swatch"
            aria-label={colour}
            aria-pressed={colour === chosen}
            style={{ background: colour }}
            onClick={() => choose(colour)}
          />
        ))}
      </div>
      <Field label="Your colour">
        <input type="color" value={chosen} onInput={(event) => choose(event.currentTarget.value)} />
      </Field>
      <div class="row">
        <Button class="primary" onClick={() => answer(chosen)}>
          Use this colour
        </Button>
      </div>
    </>
  );
}

const Fonts = ({ offered, answer }: Props) => (
  <div class="chat-choices">
    {offered.fonts?.map(({ name, stack }) => (
      <Button key={name} class="chat-font" style={{ fontFamily: stack }} onClick={() => answer(stack)}>
        {words(name)}
      </Button>
    ))}
  </div>
);

const Radii = ({ offered, answer }: Props) => (
  <div class="row">
    {offered.radii?.map((pixels) => (
      <Button key={pixels} class="chat-radius" style={{ borderRadius: `${pixels}px` }} onClick={() => answer(pixels)}>
        {pixels} px
      </Button>
    ))}
  </div>
);

function Options({ offered: { options = [], multiple }, answer }: Props) {
  const [ticked, setTicked] = useState<string[]>([]);
  if (!multiple) {
    return (
      <div class="chat-choices">
        {options.map((option) => (
          <Button key={option} dir="auto" onClick={() => answer(option)}>
            {option}
          </Button>
        ))}
      </div>
    );
  }
  const tick = (option: string, isOn: boolean) =>
    setTicked(options.filter((each) => (each === option ? isOn : ticked.includes(each))));
  return (
    <>
      {options.map((option) => (
        <Choice key={option} label={option} checked={ticked.includes(option)} onChange={(isOn) => tick(option, isOn)} />
      ))}
      <div class="row">
        <Button class="primary" onClick={() => answer(ticked)}>
          Use these
        </Button>
      </div>
    </>
  );
}

const Verdict = ({ answer }: Props) => (
  <>
    <small>Or write below what you would change.</small>
    <div class="row">
      <Button class="primary" onClick={() => answer("allow")}>
        Use this design
      </Button>
      <Button onClick={() => answer("deny")}>Keep the current one</Button>
    </div>
  </>
);

const VERDICTS: Record<string, string> = { allow: "Yes, use it", deny: "Keep the current one" };

export const PICKERS: Record<string, Picker> = {
  pickColor: {
    title: "Choose a colour",
    Choices: Colours,
    shown: (value) => (
      <>
        <span class="chat-dot" style={{ backgroundColor: String(value) }} /> {String(value)}
      </>
    ),
  },
  pickFont: {
    title: "Choose a font",
    Choices: Fonts,
    shown: (value, { fonts }) => words(fonts?.find(({ stack }) => stack === value)?.name ?? String(value)),
  },
  pickRadius: { title: "How round should corners be?", Choices: Radii, shown: (value) => `${value} px` },
  pickChoice: { title: "Choose", Choices: Options },
  confirmDesign: { title: "Use this design?", Choices: Verdict, shown: (value) => VERDICTS[`${value}`] ?? `${value}` },
};
