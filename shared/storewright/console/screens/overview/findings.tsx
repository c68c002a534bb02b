// What the site lacks, in groups, each of which the assistant can be asked to fix.

import { useEffect, useState } from "preact/hooks";
import { askAssistant } from "../../chat/asking";
import { tool } from "../../client/api";
import { plainly } from "../../client/problems";
import { can, locales } from "../../client/store";
import { countEntries, loadRegistry } from "../../entries/collections";
import { isAbout, onChange } from "../../live/changes";
import { usePages } from "../../live/pages";
import { useQuery } from "../../live/query";
import { Opening } from "../../review/opening";
import { Button } from "../../ui/button";
import { Badge } from "../../ui/layout";
import { Loaded, ShowMore } from "../../ui/loaded";
import { routeTo } from "../../ui/place";
import { languageName, words } from "../../ui/words";

interface Finding {
  check: string;
  path: string;
  label: string;
  key?: string;
}

interface Checked {
  findings: Finding[];
  counts: Record<string, number>;
  cursor?: string;
}

/** Those that a visitor would notice come first. */
const HEADINGS: Record<string, string> = {
  "titles.missing": "Pages with no title",
  untranslated: "Not translated",
  outdated_translation: "Translations that are out of date",
  cover: "No cover picture",
  favicon: "The site has no icon",
  shareImage: "No picture for shared links",
  "descriptions.missing": "No description for search results",
  "titles.duplicate": "Pages with the same title",
  "titles.long": "Titles too long for search results",
  "descriptions.duplicate": "Pages with the same description",
  "descriptions.copiesTitle": "Descriptions that repeat the title",
  "descriptions.short": "Descriptions that are too short",
  "descriptions.long": "Descriptions that are too long",
  sitemap: "Left out of the sitemap",
  "seo.noContainer": "No fields for search results",
  "structuredData.noContainer": "No place for search engines' details",
  "structuredData.noRecord": "No details for search engines",
};
const ORDER = Object.keys(HEADINGS);
// The store words these for whoever edits schemas and routes, so only what they concern is named.
const TECHNICAL = /^(seo|sitemap|structuredData\.noContainer)/;

// A check reads every entry. So its answer is kept until something changes, and a slow one runs seldom.
const LEAST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 15_000;
// Past this many entries, it takes seconds, and runs only on request.
const MOST_CHECKED_UNASKED = 2000;
let kept: Checked | undefined;
let edits = 0;
let restsUntil = 0;
onChange((change) => {
  if (!isAbout(change, "documents")) return;
  kept = undefined;
  edits += 1;
});

async function checkSite() {
  if (kept) return kept;
  const editsBefore = edits;
  const start = Date.now();
  const checked = await tool<Checked>("checkSite");
  restsUntil = Date.now() + Math.min(LONGEST_WAIT_MS, 3 * (Date.now() - start));
  if (edits === editsBefore) kept = checked;
  return checked;
}

async function isLargeSite() {
  const { collections } = await loadRegistry();
  const counts = await countEntries(collections.map(({ key }) => key));
  return [...counts.values()].reduce((sum: number, count = 0) => sum + count, 0) > MOST_CHECKED_UNASKED;
}

function useSiteCheck(followsEdits: boolean) {
  const query = useQuery("findings", checkSite, []);
  useEffect(() => {
    if (!followsEdits) return;
    let timer = 0;
    const again = () => {
      timer = 0;
      void query.reload();
    };
    const stop = onChange((change) => {
      if (isAbout(change, "documents")) timer ||= setTimeout(again, Math.max(LEAST_WAIT_MS, restsUntil - Date.now()));
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [query.reload, followsEdits]);
  return query;
}

/** The store's labels for translations are orders to an agent, so only the text's place is given. */
function placeOfText({ path, label, key = "" }: Finding) {
  const parts = key.split(".").filter((part) => !/^(\d+|value|data)$/.test(part));
  if (path === "setup/translations") return `The fixed word “${parts.at(-1)}”, in ${languageName(parts[0] ?? "")}`;
  const title = label.match(/^(".*") has no translation/)?.[1];
  const entry = title ?? plainly([locales.value[0], ...path.split("/").slice(1)].join("/"));
  const name = locales.value.includes(path.split("/")[0] ?? "") ? entry : plainly(path);
  if (key === "status") return `${name} is still a draft`;
  return key ? `${name}: ${words(parts.join(" ")).toLowerCase()}` : name;
}

function sentenceOf(finding: Finding) {
  const { check, path, label } = finding;
  if (check === "untranslated" || check === "outdated_translation") return placeOfText(finding);
  if (!TECHNICAL.test(check)) return plainly(label).replace("JSON-LD", "details for search engines");
  const collection = label.match(/^"([\w-]+)"/)?.[1];
  return collection ? words(collection) : plainly(path);
}

function FindingLines({ findings }: { findings: Finding[] }) {
  return (
    <ul class="overview-finding-lines">
      {findings.map((finding) => {
        const [locale = ""] = finding.path.split("/");
        return (
          <li key={`${finding.path} ${finding.key} ${finding.label}`}>
            <a href={routeTo(finding.path)}>{sentenceOf(finding)}</a>
            {locales.value.indexOf(locale) > 0 && <span class="muted"> · {languageName(locale)}</span>}
          </li>
        );
      })}
    </ul>
  );
}

function AllOf({ check, count }: { check: string; count: number }) {
  const load = async (cursor?: string) => {
    const answer = await tool<Checked>("checkSite", { checks: [check], cursor });
    return { rows: answer.findings, cursor: answer.cursor };
  };
  const all = usePages([check, count], load, []);
  return (
    <Loaded query={all}>
      {({ rows }) => (
        <section class="overview-all-findings" aria-label={HEADINGS[check] ?? check} tabIndex={0}>
          <FindingLines findings={rows} />
          <ShowMore pages={all} />
        </section>
      )}
    </Loaded>
  );
}

function Group({ check, count, first }: { check: string; count: number; first: Finding[] }) {
  const heading = HEADINGS[check] ?? words(check);
  const examples = first.slice(0, 3).map((finding) => `- ${sentenceOf(finding)}`);
  const fix = () =>
    askAssistant(
      [`Fix what the site check finds under “${heading}” (${check}), ${count} in all, such as:`, ...examples].join(
        "\n",
      ),
    );
  const summary = (
    <>
      {heading} <Badge>{count.toLocaleString()}</Badge>
    </>
  );
  return (
    <div class="overview-finding">
      <Opening class="overview-group" summary={summary}>
        {count > first.length ? <AllOf check={check} count={count} /> : <FindingLines findings={first} />}
      </Opening>
      {can("ai.tools.write") && (
        <Button class="small" title={`Ask the assistant to fix: ${heading}`} onClick={fix}>
          Fix this
        </Button>
      )}
    </div>
  );
}

export function Findings() {
  const size = useQuery("size", isLargeSite, []);
  const [askings, setAskings] = useState(kept ? 1 : 0);
  const onRequest = (
    <>
      {askings > 0 && <Groups key={askings} followsEdits={false} />}
      <div class="row">
        <Button onClick={() => setAskings(askings + 1)}>{askings ? "Check again" : "Check now"}</Button>
        <small>A site this large is checked only when you ask, as it takes a while.</small>
      </div>
    </>
  );
  return <Loaded query={size}>{(isLarge) => (isLarge ? onRequest : <Groups followsEdits />)}</Loaded>;
}

function Groups({ followsEdits }: { followsEdits: boolean }) {
  return (
    <Loaded query={useSiteCheck(followsEdits)}>
      {({ findings, counts }) => {
        const groups = Object.entries(counts).sort(([one], [other]) => ORDER.indexOf(one) - ORDER.indexOf(other));
        if (!groups.length) return <p class="muted">No problems found.</p>;
        return (
          <div>
            {groups.map(([check, count]) => (
              <Group key={check} check={check} count={count} first={findings.filter((each) => each.check === check)} />
            ))}
          </div>
        );
      }}
    </Loaded>
  );
}
