import type { RichTextProps } from "./rich-text";

export const RichTextEditor = ({ label, value, onChange, readOnly }: RichTextProps) => (
  <textarea aria-label={label} value={value} readOnly={readOnly} onInput={(e) => onChange(e.currentTarget.value)} />
);
