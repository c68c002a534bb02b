import type { CodeProps } from "./code";

export const CodeEditor = ({ label, value, onChange, readOnly }: CodeProps) => (
  <textarea aria-label={label} value={value} readOnly={readOnly} onInput={(e) => onChange(e.currentTarget.value)} />
);
