// Who made a change, and how.

import { words } from "../ui/words";

const WAYS: Record<string, string> = {
  agent: "the assistant",
  mcp: "a connected assistant",
  console: "the console",
  api: "the API",
  cli: "the command line",
  link: "an upload link",
  purge: "a purge",
  import: "an import",
  release: "a release",
};

export const wayName = (via: string) => WAYS[via] ?? words(via).toLowerCase();

export const madeBy = ({ subject, via }: { subject?: string; via?: string }) =>
  [subject, via && `through ${wayName(via)}`].filter(Boolean).join(", ");
