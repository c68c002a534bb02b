import { signal } from "@preact/signals";
import { type ComponentChildren, Fragment } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Failures } from "./action";
import { Button, IconButton } from "./button";
import { Form, ProblemNote, useProblem } from "./form";
import { Toasts } from "./toasts";
import { useTypedIn } from "./typed-in";

/** The ids of the open dialogs, the topmost last. */
const open = signal<string[]>([]);
const shown = signal<{ draw: () => ComponentChildren }[]>([]);

interface Props {
  title: string;
  onClose: () => void;
  size?: "wide" | "full";
  /** Buttons that stay in view while the rest scrolls. */
  footer?: ComponentChildren;
  children?: ComponentChildren;
}

/** A modal dialog, open for as long as it is drawn. It shows the failures of the buttons in it. */
export function Dialog({ title, onClose, size, footer, children }: Props) {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  const [problem, report] = useProblem();
  const guarding = useTypedIn();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input:not([type=checkbox], [type=radio]), select, textarea")?.focus();
    open.value = [...open.value, id];
    return () => {
      // Closing gives the focus back to what opened it.
      dialog?.close();
      open.value = open.value.filter((each) => each !== id);
    };
  }, [id]);
  // One that is no longer drawn closes too, which must not close the dialog that took its place.
  const closed = () => open.peek().includes(id) && onClose();
  return (
    <dialog ref={element} class={size} aria-labelledby={id} onClose={closed} {...guarding}>
      <header>
        <h2 id={id}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      <Failures.Provider value={report}>
        <div class="body stack">{children}</div>
        {(footer || problem) && (
          <footer class="stack">
            <ProblemNote problem={problem} />
            {footer && <div class="row actions">{footer}</div>}
          </footer>
        )}
      </Failures.Provider>
      {open.value.at(-1) === id && <Toasts />}
    </dialog>
  );
}

/** Shows a dialog until it calls `close`, and gives what it passed to that. */
export function showDialog<Result = void>(draw: (close: (result?: Result) => void) => ComponentChildren) {
  return new Promise<Result | undefined>((resolve) => {
    const entry = { draw: () => draw(close) };
    const close = (result?: Result) => {
      shown.value = shown.value.filter((each) => each !== entry);
      // A handler such as `onClose={close}` passes its event.
      resolve(result instanceof Event ? undefined : result);
      removeEventListener("hashchange", leave);
    };
    const leave = () => close();
    addEventListener("hashchange", leave);
    shown.value = [...shown.value, entry];
  });
}

interface Asking<Result> {
  title: string;
  verb: string;
  isDangerous?: boolean;
  size?: Props["size"];
  body?: ComponentChildren;
  /** The dialog stays open, with the reason, if this fails. */
  onSubmit: (fields: FormData) => Result | Promise<Result>;
}

/** Asks with a form, or just for a yes. Gives what `onSubmit` did, or undefined if the person declined. */
export const ask = <Result,>({ title, size, body, onSubmit, ...form }: Asking<Result>) =>
  showDialog<Result>((close) => (
    <Dialog title={title} size={size} onClose={close}>
      <Form
        {...form}
        onSubmit={async (fields) => close(await onSubmit(fields))}
        actions={<Button onClick={() => close()}>Cancel</Button>}
      >
        {body}
      </Form>
    </Dialog>
  ));

/** Drawn once on a page. */
export const Overlays = () => (
  <>
    {shown.value.map((each) => (
      <Fragment key={each}>{each.draw()}</Fragment>
    ))}
    {open.value.length === 0 && <Toasts />}
  </>
);
