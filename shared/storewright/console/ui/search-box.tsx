import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

const PAUSE_MS = 250;

interface Props {
  label: string;
  value: string;
  /** Called when the typing pauses, and on Enter. */
  onSearch: (text: string) => void;
}

export function SearchBox({ label, value, onSearch }: Props) {
  const [typed, setTyped] = useState(value);
  const timer = useRef(0);
  const sent = useRef(value);
  const send = (text: string) => {
    clearTimeout(timer.current);
    sent.current = text.trim();
    onSearch(sent.current);
  };
  // Its own search coming back must not replace what has been typed since.
  useLayoutEffect(() => {
    if (value !== sent.current) setTyped(value);
    sent.current = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  return (
    <input
      type="search"
      dir="auto"
      maxLength={300}
      aria-label={label}
      placeholder={label}
      value={typed}
      onInput={({ currentTarget: { value: text } }) => {
        setTyped(text);
        clearTimeout(timer.current);
        timer.current = setTimeout(() => send(text), PAUSE_MS);
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        send(event.currentTarget.value);
      }}
    />
  );
}
