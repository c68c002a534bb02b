// Guards what is typed into a dialog's form, which nothing keeps until it is sent.

import { useEffect, useMemo } from "preact/hooks";
import { toast } from "./toasts";

const BOXES = "form :is(textarea, input:not([type=checkbox], [type=radio], [type=search], [type=file]))";

/** Gives the dialog's handlers. One Escape, or Back on a phone, only warns; a reload asks first. */
export function useTypedIn() {
  const guard = useMemo(() => {
    const boxes = new Set<HTMLInputElement>();
    let hasWarned = false;
    const holdsText = () => [...boxes].some((box) => box.isConnected && box.value.trim());
    const onInput = ({ target }: Event) => {
      if (target instanceof Element && target.matches(BOXES)) boxes.add(target as HTMLInputElement);
      hasWarned = false;
    };
    const onCancel = (event: Event) => {
      // A file chooser that is dismissed sends one too.
      if (event.target !== event.currentTarget || !event.cancelable || hasWarned || !holdsText()) return;
      event.preventDefault();
      hasWarned = true;
      toast("What you typed here is not saved. Do that again to close without it.");
    };
    const onUnload = (event: Event) => holdsText() && event.preventDefault();
    return { handlers: { onInput, onCancel }, onUnload };
  }, []);
  useEffect(() => {
    addEventListener("beforeunload", guard.onUnload);
    return () => removeEventListener("beforeunload", guard.onUnload);
  }, [guard]);
  return guard.handlers;
}
