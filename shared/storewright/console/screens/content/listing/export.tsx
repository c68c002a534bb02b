import { useEffect, useState } from "preact/hooks";
import { type CoreBody, core } from "../../../client/api";
import { problemOf } from "../../../client/problems";
import { locales } from "../../../client/store";
import { ask, Dialog, showDialog } from "../../../ui/dialog";
import { download } from "../../../ui/download";
import { Choice, ProblemNote, textOf } from "../../../ui/form";
import { toast } from "../../../ui/toasts";
import { counted } from "../../../ui/words";

type Chosen = CoreBody<"/admin/entries/export">;

// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK = "\ufeff";
const TYPES = { csv: "text/csv", xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet" };

/** Saves the file, and gives the notes on what it could not hold. */
async function save(chosen: Chosen, signal: AbortSignal) {
  const format = chosen.format ?? "csv";
  const parts: BlobPart[] = format === "csv" ? [BYTE_ORDER_MARK] : [];
  const notes: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await core("/admin/entries/export", { ...chosen, cursor }, { signal });
    parts.push(page.csv ?? Uint8Array.from(atob(page.xlsx ?? ""), (byte) => byte.charCodeAt(0)));
    notes.push(...page.notes);
    cursor = page.cursor;
  } while (cursor);
  const [locale, collection] = chosen.path.split("/");
  const name = chosen.everyLanguage ? collection : `${collection}-${locale}`;
  download(`${name}.${format}`, new Blob(parts, { type: TYPES[format] }));
  return notes;
}

/** Closing it stops the export. */
function Exporting({ chosen, entries, close }: { chosen: Chosen; entries: string; close: () => void }) {
  const [problem, setProblem] = useState("");
  useEffect(() => {
    const stopper = new AbortController();
    save(chosen, stopper.signal).then(
      (notes) => {
        close();
        toast([`Exported ${entries}.`, ...notes.slice(0, 3)].join(" "));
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

function Formats({ isProducts }: { isProducts: boolean }) {
  const [format, setFormat] = useState("xlsx");
  const choice = (value: string, label: string, detail: string) => (
    <Choice
      isRadio
      name="format"
      value={value}
      checked={format === value}
      onChange={() => setFormat(value)}
      label={label}
      detail={detail}
    />
  );
  return (
    <>
      <p>You can edit the file and import it again. Only the cells that you edit will change.</p>
      {choice("xlsx", "Workbook (xlsx)", "Best for Excel, LibreOffice, Numbers and Google Sheets")}
      {choice("csv", "CSV", "For other programs, and very large collections")}
      {isProducts && choice("shopify", "Shopify’s columns (CSV)", "A row for each variant, in one language")}
      {locales.value.length > 1 && format !== "shopify" && (
        <Choice name="everyLanguage" label="Every language" detail="Each translation gets a row" />
      )}
    </>
  );
}

export async function exportEntries(chosen: Chosen, count: number) {
  const entries = counted(count, "entry", "entries");
  const asked = await ask<Chosen>({
    title: `Export ${entries}`,
    verb: "Save the file",
    body: <Formats isProducts={chosen.path.endsWith("/products")} />,
    onSubmit: (fields) => ({
      ...chosen,
      format: textOf(fields, "format") === "xlsx" ? "xlsx" : "csv",
      columns: textOf(fields, "format") === "shopify" ? "shopify" : "fields",
      everyLanguage: fields.has("everyLanguage"),
    }),
  });
  if (asked) await showDialog((close) => <Exporting chosen={asked} entries={entries} close={close} />);
}
