// An import's report, in words.

import { plainly } from "../../../client/problems";
import { counted, words } from "../../../ui/words";
import type { Difference, Report } from "./run";

const FORMATS: Record<string, string> = {
  shopify: "A Shopify export",
  woocommerce: "A WooCommerce export",
  wordpress: "A WordPress export",
  squarespace: "A Squarespace export",
  ghost: "A Ghost export",
  webflow: "A Webflow export",
};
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

function Differences({ heading, rows = [], total }: { heading: string; rows?: Difference[]; total?: number }) {
  const lines = rows.map(({ what, count, line, example }) =>
    count === 1
      ? `${what}: “${example}” (line ${line})`
      : `${what}: ${count.toLocaleString()} times, such as “${example}” (line ${line})`,
  );
  return <Findings heading={heading} lines={lines} total={total} />;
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
      <Differences heading="In the file, but not imported" rows={report.leftOut} total={report.leftOutTotal} />
      <Differences heading="Changed on the way in" rows={report.changed} total={report.changedTotal} />
      <Findings
        heading="Pictures that stay at their old addresses"
        lines={report.failedImages.map(({ line, url, reason }) => `Line ${line}, ${url}: ${plainly(reason)}`)}
        total={report.failedImagesTotal}
      />
      <Findings heading="Good to know" lines={report.notes.map(plainly)} total={report.notesTotal} />
    </>
  );
}
