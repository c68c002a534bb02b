// The top bar's right side: running jobs, releases, what is waiting, the live site, and Publish.

import { core } from "../client/api";
import { can } from "../client/store";
import { unsavedDrafts } from "../drafts/draft";
import { isOffline, unpublished } from "../live/poll";
import { useQuery } from "../live/query";
import { JobBar, useJobs } from "../review/progress";
import { Button, OutLink } from "../ui/button";
import { Icon } from "../ui/icon";
import { loadCode } from "../ui/loaded";
import { route } from "../ui/place";
import "./publishing.css";

const loadLiveUrl = () =>
  core("/project/preview", { env: "prod" }).then(
    ({ url }) => url,
    () => route("settings", "domains"),
  );

async function publish() {
  const dialog = await loadCode(() => import("../review/publish"));
  await dialog.reviewAndPublish();
}

function ReleasesNote() {
  const page = useQuery("releases", () => core("/project/releases/list", {}), ["releases"]).data;
  if (!page?.releases.length) return null;
  const needsPerson = page.releases.some((each) => each.needsAttention);
  const text = needsPerson ? "A release needs you" : `${page.releases.length}${page.cursor ? "+" : ""} scheduled`;
  return (
    <a href={route("releases")} class={`badge publishing-releases ${needsPerson ? "bad" : ""}`} title={text}>
      <Icon name={needsPerson ? "warning" : "releases"} />
      <span class="publishing-words">{text}</span>
    </a>
  );
}

export function Publishing() {
  const waiting = unpublished.value;
  // Nothing is called live over edits that the store has yet to get.
  const isAllLive = waiting === 0 && !unsavedDrafts.value.length;
  const liveUrl = useQuery("live", loadLiveUrl, ["settings"]).data;
  const [job] = useJobs();
  return (
    <>
      {job && (
        <a class="publishing-job" href={route("history")}>
          <JobBar job={job} />
        </a>
      )}
      {isOffline.value && (
        <span class="badge notice" role="status" title="What you see may be out of date. What you type is kept.">
          Offline
        </span>
      )}
      <ReleasesNote />
      {isAllLive && <small class="publishing-words">Everything is live</small>}
      {waiting ? (
        <small class="publishing-count">
          {waiting.toLocaleString()}
          <span class="publishing-words"> unpublished</span>
        </small>
      ) : null}
      {liveUrl && (
        <OutLink href={liveUrl} class="button quiet wide-only">
          View site
        </OutLink>
      )}
      <Button class={can("publish") ? "primary" : undefined} onClick={publish}>
        {can("publish") ? "Publish" : "Review"}
      </Button>
    </>
  );
}
