// Runs what a person asked for, once at a time, and shows a failure where they are looking.

import { createContext } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import { toastProblem } from "./toasts";

/** A dialog or a form takes the failures of what is inside it. Null clears the last one. */
export const Failures = createContext<(error: unknown) => void>((error) => {
  if (error !== null) toastProblem(error);
});

export function useAction(report?: (error: unknown) => void) {
  const nearest = useContext(Failures);
  const [isBusy, setBusy] = useState(false);
  // State would let the second click of a double click through.
  const isRunning = useRef(false);
  const run = async (work: () => unknown) => {
    if (isRunning.current) return;
    const tell = report ?? nearest;
    isRunning.current = true;
    setBusy(true);
    tell(null);
    try {
      await work();
    } catch (error) {
      tell(error);
    } finally {
      isRunning.current = false;
      setBusy(false);
    }
  };
  return { run, isBusy };
}
