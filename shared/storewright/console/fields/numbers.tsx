import { useRef, useState } from "preact/hooks";
import { read } from "../client/api";
import { touches } from "../live/changes";
import { useQuery } from "../live/query";
import { type ControlProps, useControl } from "./context";
import { Labelled } from "./labelled";

/** Null for an empty text, and NaN for one that is no number. "1,250" could be either of two, so it is none. */
export function numberIn(typed: string): number | null {
  const text = typed.normalize("NFKC").trim();
  if (!text) return null;
  const isNumber = /^-?(\d{1,15}([.,]\d*)?|[.,]\d+)$/.test(text) && !/^-?[1-9]\d{0,2},\d{3}$/.test(text);
  return isNumber ? Number(text.replace(",", ".")) : Number.NaN;
}

/** Null if the shop has none, and undefined while that is not known. */
export const useCurrency = () =>
  useQuery(
    "currency",
    async () => (await read<{ currency?: string }>("setup/commerce"))?.currency ?? null,
    (change) => touches(change, "setup/commerce"),
  ).data;

/** A text box, since one of the type "number" gives what it cannot read as if it had been emptied. */
export function NumberBox({ unit, ...props }: ControlProps & { unit?: string | null }) {
  const { set, clear, readOnly } = useControl(props);
  const value = typeof props.value === "number" ? props.value : null;
  // What was typed, such as "12.", stays for as long as the value is the one that it left.
  const [typed, setTyped] = useState<{ text: string; value: number | null }>();
  const text = typed?.value === value ? typed.text : String(value ?? "");
  const beganWith = useRef<number | null>(undefined);
  const leave = () => {
    beganWith.current = undefined;
  };
  const type = (now: string) => {
    if (beganWith.current === undefined || typed?.value !== value) beganWith.current = value;
    const found = numberIn(now);
    // On the way to "1,250", 1.25 was a number. It must not stay.
    const number = Number.isNaN(found) ? beganWith.current : found;
    setTyped({ text: now, value: number });
    if (number === null) clear();
    else set(number);
  };
  const isWrong = typed?.text === text && text !== "-" && Number.isNaN(numberIn(text));
  return (
    <Labelled {...props} problem={isWrong ? "Not saved: type a number, such as 1250.5." : undefined}>
      {(attributes) => (
        <div class="fields-number">
          <input
            {...attributes}
            inputMode="decimal"
            autocomplete="off"
            onBlur={leave}
            value={text}
            readOnly={readOnly}
            onInput={(event) => type(event.currentTarget.value)}
          />
          {unit && <small>{unit}</small>}
        </div>
      )}
    </Labelled>
  );
}

const Money = (props: ControlProps) => <NumberBox {...props} unit={useCurrency()} />;

export const NumberControl = (props: ControlProps) =>
  props.field.kind === "money" ? <Money {...props} /> : <NumberBox {...props} />;
