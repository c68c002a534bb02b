import { useEffect, useState } from "preact/hooks";
import { type CoreBody, core } from "../../../client/api";
import { problemOf } from "../../../client/problems";
import { Dialog, showDialog } from "../../../ui/dialog";
import { download } from "../../../ui/download";
import { ProblemNote } from "../../../ui/form";
import { toast } from "../../../ui/toasts";
import { counted } from "../../../ui/words";

type Chosen = CoreBody<"/admin/entries/export">;

// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK = "\ufeff";

async function saveAsCsv(chosen: Chosen, signal: AbortSignal) {
  const parts = [BYTE_ORDER_MARK];
  let cursor: string | undefined;
  do {
    const page = await core("/admin/entries/export", { ...chosen, cursor }, { signal });
    parts.push(page.csv);
    cursor = page.cursor;
  } while (cursor);
  download(`${chosen.path.split("/").toReversed().join("-")}.csv`, new Blob(parts, { type: "text/csv" }));
}

/** Closing it stops the export. */
function Exporting({ chosen, count, close }: { chosen: Chosen; count: number; close: () => void }) {
  const [problem, setProblem] = useState("");
  const entries = counted(count, "entry", "entries");
  useEffect(() => {
    const stopper = new AbortController();
    saveAsCsv(chosen, stopper.signal).then(
      () => {
        close();
        toast(`Exported ${entries}.`);
      },
      (error) => setProblem(problemOf(error)),
    );
    return () => stopper.abort();
  }, []);
  return (
    <Dialog title={`Exporting ${entries}`} onClose={close}>
      {problem ? <ProblemNote problem={problem} /> : <progress aria-label="Exporting" class="listing-progress" />}
    </Dialog>
  );
}

export const exportEntries = (chosen: Chosen, count: number) =>
  showDialog((close) => <Exporting chosen={chosen} count={count} close={close} />);
