// What a save of a template would be refused for, asked as the person types.

import { useEffect, useState } from "preact/hooks";
import { core } from "../../client/api";
import type { Shape } from "../../client/http";

const PAUSE_MS = 500;

interface Template {
  html: string;
  css?: string;
  isLayout?: boolean;
  isMail?: boolean;
}

export function useTemplateProblems({ html, css = "", isLayout, isMail }: Template) {
  const [problems, setProblems] = useState<Shape<"TemplateProblem">[]>([]);
  const kind = isMail ? "mail" : isLayout ? "layout" : "page";
  useEffect(() => {
    const asking = new AbortController();
    const check = () =>
      core("/project/templates/check", { kind, html, css }, { signal: asking.signal }).then(
        (checked) => setProblems(checked.problems),
        // A save checks it again, and says so if the server is out of reach.
        () => asking.signal.aborted || setProblems([]),
      );
    const timer = setTimeout(check, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [kind, html, css]);
  const of = (wanted: "html" | "css") => problems.filter(({ part }) => part === wanted);
  return { html: of("html"), css: of("css") };
}
