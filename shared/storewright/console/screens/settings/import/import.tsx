// Importing a file: choose it, see what it would do, and then do it.

import { useRef, useState } from "preact/hooks";
import { Problem } from "../../../client/problems";
import { can } from "../../../client/store";
import { useCollections } from "../../../entries/collections";
import { useUploads } from "../../../files/uploading";
import { ChangeCard } from "../../../review/change";
import { Waiting } from "../../../review/progress";
import { useAction } from "../../../ui/action";
import { Button } from "../../../ui/button";
import { Form } from "../../../ui/form";
import { Card } from "../../../ui/layout";
import { place, route, setQuery } from "../../../ui/place";
import { chooseFiles, useDrop } from "../../../uploads/upload";
import { Options, optionsIn } from "./options";
import { ImportReport } from "./report";
import { type ImportOptions, OpenQuestion, type Report, runImport } from "./run";
import "./import.css";

const MOST_BYTES = 50 * 2 ** 20;

export function Import() {
  const { file } = place.value.query;
  return file ? <ImportOf key={file} path={file} /> : <ChooseFile />;
}

function ChooseFile() {
  const uploads = useUploads({ private: true });
  const { run } = useAction();
  const take = async ([file]: File[]) => {
    if (!file) return;
    if (file.size > MOST_BYTES) throw new Problem("A file to import is at most 50 MB. Split it.");
    const [saved] = await uploads.add([file]);
    if (saved && place.value.parts[0] === "import") setQuery({ file: saved.path });
  };
  const drop = useDrop((files) => run(() => take(files)));
  return (
    <Card title="Import">
      <p>
        Bring in products from Shopify or WooCommerce, a blog from WordPress, Squarespace, Ghost or Webflow, or any
        spreadsheet. You see what it would do before anything changes.
      </p>
      {can("files.write") && (
        <div class={`import-zone ${drop.isOver ? "over" : ""}`} {...drop.handlers}>
          <Button
            class="primary"
            onClick={async () => take(await chooseFiles({ accept: ".csv,.tsv,.txt,.xlsx,.xml,.json" }))}
          >
            Choose a file
          </Button>
          <small>Or drop it here. It is kept among your files, where visitors cannot open it.</small>
        </div>
      )}
      {uploads.progress}
    </Card>
  );
}

function ImportOf({ path }: { path: string }) {
  const [checked, setChecked] = useState<{ options: ImportOptions; report: Report }>();
  const [done, setDone] = useState<Report>();
  const [isAsked, setAsked] = useState(false);
  const [isRunning, setRunning] = useState(false);
  // A check is of the options as they were when it began.
  const edits = useRef(0);
  const outdate = () => {
    edits.current++;
    setChecked(undefined);
  };
  const check = async (fields: FormData) => {
    outdate();
    const began = edits.current;
    const options = await optionsIn(fields);
    try {
      const report = await runImport(path, options, true);
      if (edits.current === began) setChecked({ options, report });
    } catch (error) {
      if (error instanceof OpenQuestion && error.message.endsWith("below.")) setAsked(true);
      throw error;
    }
  };
  const carryOut = async (options: ImportOptions) => {
    setRunning(true);
    try {
      setDone(await runImport(path, options, false));
    } finally {
      setRunning(false);
    }
  };
  if (done) return <Finished report={done} />;
  return (
    <>
      <Card title={`Import “${path.split("/").at(-1)}”`} actions={!isRunning && <AnotherFile />}>
        <fieldset class="bare" disabled={isRunning} onInput={outdate}>
          <Form verb="Check the file" onSubmit={check}>
            <Options isAsked={isAsked} />
          </Form>
        </fieldset>
      </Card>
      {checked && (
        <Card title="What this will do">
          <ImportReport report={checked.report} />
          {hasNews(checked.report) && (
            <>
              <p class="muted">
                It is one change to the working copy, which you can undo. Visitors see it once you publish.
              </p>
              <div class="row">
                <Button class="primary" onClick={() => carryOut(checked.options)}>
                  {isRunning ? "Importing…" : "Import"}
                </Button>
                {isRunning && <Waiting />}
              </div>
            </>
          )}
          <div ref={bringIntoView} />
          {isRunning && <small>You can leave this page: the import finishes by itself.</small>}
        </Card>
      )}
    </>
  );
}

/** A file with no entries may still hold redirects, and one with no news may still set stock. */
const hasNews = ({ created, updated, unchanged, skippedTotal }: Report) =>
  created + updated + unchanged > 0 || !skippedTotal;

const bringIntoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

const AnotherFile = () => <Button onClick={() => setQuery({ file: undefined })}>Choose another file</Button>;

function Finished({ report }: { report: Report }) {
  const filled = useCollections().data?.filter(({ key }) => report.found[key]) ?? [];
  return (
    <>
      <Card title="The import is done" actions={<AnotherFile />}>
        <ImportReport report={report} />
        <div class="row">
          {filled.map(({ key, label }) => (
            <a key={key} class="button" href={route("content", key)}>
              Open {label}
            </a>
          ))}
        </div>
      </Card>
      {report.changeId && <ChangeCard changeId={report.changeId} />}
    </>
  );
}
