import { lazy } from "../../ui/loaded";

export interface CodeProblem {
  /** The first is 1. A problem with no line is only listed. */
  line?: number | null;
  message: string;
  isWarning?: boolean;
}

export interface CodeProps {
  label: string;
  /** "html" is a template, with its Handlebars. */
  language: "html" | "css" | "javascript" | "json";
  value: string;
  onChange: (text: string) => void;
  problems?: readonly CodeProblem[];
  readOnly?: boolean;
  /** The form shows the label itself. It still names the editor. */
  isLabelHidden?: boolean;
}

export const Code = lazy<CodeProps>(async () => (await import("./editor")).CodeEditor);
