import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { storedTime, typedTime, zoneName } from "../ui/time";
import { asText, type ControlProps, useControl } from "./context";
import { Labelled } from "./labelled";

interface Props extends ControlProps {
  type: "date" | "datetime-local";
  shown: string;
  stored: (typed: string) => string;
  hint?: string;
}

/** A browser gives a half-typed date as "", so the box is written to only when the value changes elsewhere. */
function Moment({ type, shown, stored, ...props }: Props) {
  const { set, clear, readOnly } = useControl(props);
  const box = useRef<HTMLInputElement>(null);
  const given = useRef<string>(undefined);
  const [isHalfTyped, setHalfTyped] = useState(false);
  const value = asText(props.value);
  useLayoutEffect(() => {
    if (box.current && given.current !== value) box.current.value = shown;
    given.current = undefined;
  }, [value, shown]);
  const check = (event: Event & { currentTarget: HTMLInputElement }) => {
    const { validity, value: typed } = event.currentTarget;
    setHalfTyped(validity.badInput);
    // A date that goes from half typed to empty fires no "input".
    if (validity.badInput || (event.type !== "input" && !isHalfTyped)) return;
    given.current = typed && stored(typed);
    if (typed) set(given.current);
    else clear();
  };
  return (
    <Labelled {...props} problem={isHalfTyped ? "Not saved until this is complete." : undefined}>
      {(attributes) => (
        <input
          {...attributes}
          ref={box}
          class="fields-short"
          type={type as "date"}
          readOnly={readOnly}
          onInput={check}
          onKeyUp={check}
          onBlur={check}
        />
      )}
    </Labelled>
  );
}

export const DateControl = (props: ControlProps) => (
  <Moment {...props} type="date" shown={asText(props.value).slice(0, 10)} stored={String} />
);

export const DateTime = (props: ControlProps) => (
  <Moment
    {...props}
    type="datetime-local"
    shown={typedTime(props.value)}
    stored={storedTime}
    hint={`Time in ${zoneName().replaceAll("_", " ")}`}
  />
);
