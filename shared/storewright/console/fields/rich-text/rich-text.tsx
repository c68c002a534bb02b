import { lazy } from "../../ui/loaded";

export interface RichTextProps {
  label: string;
  /** HTML. A field of the kind `html` stores it as `{type: "html", value}`. */
  value: string;
  onChange: (html: string) => void;
  readOnly?: boolean;
  /** The text's language, for spelling and direction. */
  lang?: string;
  /** The form shows the label itself. It still names the editor. */
  isLabelHidden?: boolean;
  /** A draft's `hold` for this field. It is called while an input method composes a word. */
  hold?: () => () => void;
}

export const RichText = lazy<RichTextProps>(async () => (await import("./editor")).RichTextEditor);
