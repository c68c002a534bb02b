// Bundles the console and the scripts of a look. `scripts/console/building.py` runs it, in this folder.

import { type BuildOptions, build, stop } from "esbuild";

const SOURCES = "storewright/console";
const IN_PAGE = "storewright/web/browser/in_page";
const common: BuildOptions = {
  outdir: `${SOURCES}/built.new`,
  entryNames: "[name]",
  bundle: true,
  minify: true,
  target: ["chrome123", "firefox128", "safari17.5"],
  legalComments: "eof",
  logLevel: "warning",
};

await Promise.all([
  build({
    ...common,
    entryPoints: ["home.tsx", "consent.tsx", "invite.tsx", "return.tsx", "mark.svg", "page.html"].map(
      (name) => `${SOURCES}/pages/${name}`,
    ),
    loader: { ".svg": "copy", ".html": "copy" },
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
  }),
  // One runs in a frame with no origin and one is put inside its page, so neither can load a chunk.
  build({ ...common, entryPoints: [`${SOURCES}/preview/inside.ts`, `${SOURCES}/uploads/drop.ts`], format: "iife" }),
  // What the browser function runs in a page that it looks at.
  build({
    ...common,
    entryPoints: { "look-checks": `${IN_PAGE}/page.ts`, "look-staying": `${IN_PAGE}/staying.ts` },
    format: "iife",
    globalName: "look",
  }),
]);
await stop();
