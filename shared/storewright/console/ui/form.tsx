import { type ComponentChildren, type ComponentProps, cloneElement, type VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { problemOf } from "../client/problems";
import { Failures, useAction } from "./action";

/** Gives the words of the latest failure, and the function that takes one. */
export function useProblem() {
  const [problem, setProblem] = useState("");
  return [problem, (error: unknown) => setProblem(error === null ? "" : problemOf(error))] as const;
}

/** Scrolls into view when it appears. */
export function ProblemNote({ problem }: { problem: string }) {
  const note = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (problem) note.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);
  return problem ? (
    <p ref={note} class="notice bad" role="alert">
      {problem}
    </p>
  ) : null;
}

interface FormProps {
  onSubmit: (fields: FormData) => unknown;
  /** The words on the button that submits it. */
  verb: string;
  isDangerous?: boolean;
  /** Further buttons. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** A form that keeps what was typed when sending fails, and says why above its buttons. */
export function Form({ onSubmit, verb, isDangerous, actions, children }: FormProps) {
  const [problem, report] = useProblem();
  const { run, isBusy } = useAction(report);
  const submit = (event: Event) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    void run(() => onSubmit(fields));
  };
  return (
    <form class="stack" onSubmit={submit}>
      <Failures.Provider value={report}>
        {children}
        <ProblemNote problem={problem} />
        <div class="row actions">
          <button type="submit" class={isDangerous ? "danger" : "primary"} aria-busy={isBusy || undefined}>
            {verb}
          </button>
          {actions}
        </div>
      </Failures.Provider>
    </form>
  );
}

export const textOf = (fields: FormData, name: string) => String(fields.get(name) ?? "").trim();

interface FieldProps {
  label: ComponentChildren;
  hint?: ComponentChildren;
  /** What is wrong with the value. */
  problem?: string;
  /** One input, select or textarea. */
  children: VNode;
}

export function Field({ label, hint, problem, children }: FieldProps) {
  const id = useId();
  const described = hint || problem ? `${id}-note` : undefined;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": described, "aria-invalid": problem ? true : undefined })}
      {described && (
        <small id={described} class={problem ? "problem" : undefined}>
          {problem || hint}
        </small>
      )}
    </div>
  );
}

type ChoiceProps = Pick<ComponentProps<"input">, "name" | "value" | "checked" | "defaultChecked" | "disabled"> & {
  label: ComponentChildren;
  detail?: ComponentChildren;
  isRadio?: boolean;
  onChange?: (isChecked: boolean) => void;
};

/** A checkbox or a radio button, with its words. */
export const Choice = ({ label, detail, isRadio, onChange, ...input }: ChoiceProps) => (
  <label class="choice">
    <input
      {...input}
      type={(isRadio ? "radio" : "checkbox") as "checkbox"}
      onChange={(event) => onChange?.(event.currentTarget.checked)}
    />
    <span>
      {label}
      {detail && <small>{detail}</small>}
    </span>
  </label>
);

/** A value, such as a token or a link, with a button that copies it. */
export function Copyable({ label, value, hint }: { label: string; value: string; hint?: string }) {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();
  const copy = async () => {
    input.current?.select();
    // Where the clipboard is refused, the text is at least selected.
    await navigator.clipboard?.writeText(value).then(
      () => setCopied(value),
      () => {},
    );
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="copy">
        <input id={id} ref={input} readOnly value={value} onFocus={(event) => event.currentTarget.select()} />
        <button type="button" aria-live="polite" onClick={copy}>
          {copied === value ? "Copied" : "Copy"}
        </button>
      </div>
      {hint && <small>{hint}</small>}
    </div>
  );
}
