// An import's report, in words.

import { plainly } from "../../../client/problems";
import { counted, words } from "../../../ui/words";
import type { Report } from "./run";

const FORMATS: Record<string, string> = { shopify: "A Shopify export", wordpress: "A WordPress export" };
const OPEN_UP_TO = 5;

function Findings({ heading, lines, total = lines.length }: { heading: string; lines: string[]; total?: number }) {
  if (!total) return null;
  return (
    <details class="notice" open={total <= OPEN_UP_TO}>
      <summary>
        {heading} ({total.toLocaleString()})
      </summary>
      <ul>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
        {total > lines.length && <li>And {(total - lines.length).toLocaleString()} more.</li>}
      </ul>
    </details>
  );
}

export function ImportReport({ report }: { report: Report }) {
  const { created, updated, unchanged, filesCopied, dryRun } = report;
  const found = Object.entries(report.found).map(
    ([key, count]) => `${words(key).toLowerCase()}: ${count.toLocaleString()}`,
  );
  const told = (count: number, noun: [string, string], done: string) =>
    count > 0 && (
      <li>
        {counted(count, ...noun)} {dryRun ? "will be" : count === 1 ? "was" : "were"} {done}.
      </li>
    );
  return (
    <>
      <p class="muted">
        {FORMATS[report.format] ?? "A spreadsheet"}
        {found.length > 0 && ` (${found.join(", ")})`}
      </p>
      <ul>
        {told(created, ["entry", "entries"], "added")}
        {told(updated, ["entry", "entries"], "updated")}
        {told(unchanged, ["entry", "entries"], "left alone, with nothing new")}
        {told(filesCopied, ["file", "files"], "copied")}
        {created + updated + unchanged === 0 && <li>It holds nothing that can be imported.</li>}
      </ul>
      <Findings
        heading="Left out"
        lines={report.skipped.map(({ line, reason }) => `Line ${line}: ${plainly(reason)}`)}
        total={report.skippedTotal}
      />
      <Findings
        heading="Pictures that stay at their old addresses"
        lines={report.failedImages.map(({ line, url, reason }) => `Line ${line}, ${url}: ${plainly(reason)}`)}
        total={report.failedImagesTotal}
      />
      <Findings heading="Good to know" lines={report.notes.map(plainly)} total={report.notesTotal} />
    </>
  );
}
