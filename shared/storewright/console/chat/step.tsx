// A tool's call, as a line of the transcript.

import type { Shape } from "../client/http";
import { plainly } from "../client/problems";
import { counted, words } from "../ui/words";
import { SessionPicture } from "./picture";

type Call = Shape<"ToolEvent">;

/** For the tools whose own names would not do. The first match counts. */
const DOINGS: [RegExp, string][] = [
  [/^(lookAtPage|site_render_snapshot)$/, "Looked at"],
  [/^(readRule|findTools)$/, "Read its manual"],
  [/^getStoreOverview$/, "Looked over the site"],
  [/^(readStoreDocument|\w+_(read|get)_document)$/, "Read"],
  [/^(updateStoreDocuments?|deleteStoreKeys|content_set_document_fields?)$/, "Changed"],
  [/^(deleteStoreDocument|content_delete_document)$/, "Deleted"],
  [/^(listStoreCollection|\w+_list_documents)$/, "Listed"],
  [/^(searchStore|content_search_documents)$/, "Searched"],
  [/^(readWebTemplate|site_get_node_html)$/, "Read the page's code"],
  [/^(writeWebTemplate|\w+_(insert_html|replace_node_html|update_node_props))$/, "Changed the page"],
  [/^write(Schema|StoreElement|StoreTemplate|StoreFile)$/, "Wrote"],
  [/^(renderPage|checkSite|auditProject)$/, "Checked"],
  [/^(previewDesign|writePreview)$/, "Made a design"],
  [/^commitDesign$/, "Applied the design"],
  [/^runScript$/, "Ran a script"],
];

const doingOf = (name: string) =>
  DOINGS.find(([pattern]) => pattern.test(name))?.[1] ?? words(name.replace(/^(site|content)_|Store/, ""));

function subjectOf({ name, summary, paths = [] }: Call) {
  if (paths.length > 3) return counted(paths.length, "item");
  if (!summary && /^(lookAtPage|site_render_snapshot)$/.test(name)) return "the page";
  if (!summary || name === "readRule" || /^[a-z]{3}_\w{8,}$/.test(summary)) return "";
  return summary.startsWith("/") ? summary : plainly(summary);
}

export function Step({ call, isLive, sessionId }: { call: Call; isLive: boolean; sessionId: string }) {
  // Its card follows, and says all there is to say.
  if (call.error === "needs_approval") return null;
  const state = { start: isLive ? "running" : "unfinished", ok: "done", error: "failed" }[call.status];
  const doing = doingOf(call.name);
  const subject = subjectOf(call);
  return (
    <div class={`chat-step ${state}`}>
      <p>
        <b>{state === "failed" ? "A step did not work." : doing}</b> <span dir="auto">{subject}</span>
        {(state === "running" || state === "unfinished") && <span class="unseen">, {state}</span>}
      </p>
      {call.picture && <SessionPicture sessionId={sessionId} name={call.picture} alt={`${doing} ${subject}`} />}
    </div>
  );
}
