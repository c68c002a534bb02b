// Runs an import, or its dry run, to its end.

import { tool } from "../../../client/api";
import { isRefusal } from "../../../client/http";
import { Problem } from "../../../client/problems";

export interface ImportOptions {
  collection?: string;
  /** A field's key, by a column's name. */
  mapping: Record<string, string>;
  images: boolean;
  decimal?: string;
  dateOrder?: string;
  encoding?: string;
  sheet?: string;
  oldSite?: string;
  overwrite: boolean;
}

/** A column, or a kind of thing, that the store does not get as the file has it. */
export interface Difference {
  what: string;
  count: number;
  line: number;
  example: string;
}

export interface Report {
  format: string;
  found: Record<string, number>;
  created: number;
  updated: number;
  unchanged: number;
  filesCopied: number;
  done: number;
  total: number;
  skipped: { line: number; reason: string }[];
  skippedTotal?: number;
  failedImages: { line: number; url: string; reason: string }[];
  failedImagesTotal?: number;
  notes: string[];
  notesTotal?: number;
  leftOut?: Difference[];
  leftOutTotal?: number;
  changed?: Difference[];
  changedTotal?: number;
  dryRun?: boolean;
  changeId?: string | null;
  cursor?: string;
}

/** The tool asks for its arguments by name. Here each has a control. */
const ADVICE: [RegExp, string][] = [
  [/Give the "collection" for its rows\./, "Choose the collection for its rows."],
  [/Give "decimal" as .*/, "Choose how its numbers are written, below."],
  [/Give "dateOrder" as .*/, "Choose how its dates are written, below."],
  [/Give a "mapping"\./, "Match its columns to fields, below."],
  [/Give the "encoding" .*/, "Save it as “CSV UTF-8”, or name the encoding that reads right below."],
  [/Give the "sheet" .*/, "Name the sheet to import."],
];

/** A failure that the person mends by choosing an option. */
export class OpenQuestion extends Problem {}

/** Each report tells what was done since the one before. */
function joined(earlier: Report, later: Report): Report {
  const all = { ...earlier, ...later, cursor: later.cursor, changeId: later.changeId ?? earlier.changeId };
  for (const key of ["created", "updated", "unchanged", "filesCopied"] as const) all[key] += earlier[key];
  for (const key of ["skipped", "failedImages", "notes"] as const) {
    const total = `${key}Total` as const;
    all[total] = (earlier[total] ?? earlier[key].length) + (later[total] ?? later[key].length);
    Object.assign(all, { [key]: [...earlier[key], ...later[key]] });
  }
  return all;
}

export async function runImport(path: string, options: ImportOptions, dryRun: boolean) {
  const step = (cursor?: string) => tool<Report>("importContent", { path, ...options, dryRun, cursor });
  try {
    let report = await step();
    while (report.cursor) report = joined(report, await step(report.cursor));
    return report;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const advice = ADVICE.find(([pattern]) => pattern.test(error.message));
    throw advice ? new OpenQuestion(error.message.replace(...advice)) : error;
  }
}
