// What is scheduled, and the links that clients have.

import { core, write } from "../../client/api";
import type { Shape } from "../../client/http";
import { plainly, problemOf } from "../../client/problems";
import { can, timeZone } from "../../client/store";
import { usePages } from "../../live/pages";
import { useQuery } from "../../live/query";
import { conflictInWords } from "../../review/going-back";
import { Listed } from "../../review/notes";
import { Review } from "../../review/review";
import { ShareButton, scheduleOf } from "../../review/scheduling";
import { Button, OutLink } from "../../ui/button";
import { ask, Dialog, showDialog } from "../../ui/dialog";
import { Badge, Card } from "../../ui/layout";
import { Loaded, ShowMore } from "../../ui/loaded";
import { route } from "../../ui/place";
import { zoneName } from "../../ui/time";
import { ClientLinks } from "./links";
import "./releases.css";

type Release = Shape<"ShownRelease">;

const STATUSES: Record<Release["status"], [string, ("good" | "notice" | "bad")?]> = {
  scheduled: ["Scheduled", "notice"],
  publishing: ["Going live", "notice"],
  live: ["Live for now", "good"],
  takingBack: ["Being taken back", "notice"],
  published: ["Published", "good"],
  takenBack: ["Taken back"],
  cancelled: ["Cancelled"],
  failed: ["Not published", "bad"],
};

function Holdings({ releaseId, close }: { releaseId: string; close: () => void }) {
  const { data, error } = useQuery(releaseId, () => core("/project/releases/preview", { releaseId }), []);
  const footer = data ? (
    <OutLink href={`${data.url}?open=/`} class="button">
      Browse the site with it
    </OutLink>
  ) : error ? (
    <span class="muted">{problemOf(error)}</span>
  ) : undefined;
  return (
    <Dialog title="What this release holds" size="wide" onClose={close} footer={footer}>
      <Review of={{ releaseId }} />
    </Dialog>
  );
}

function Actions({ release: { releaseId, status, until, needsAttention } }: { release: Release }) {
  const isWaiting = status === "scheduled";
  const cancel = () =>
    ask({
      title: "Cancel this release?",
      verb: "Cancel the release",
      isDangerous: true,
      body: <p>Its changes stay in the working copy.</p>,
      onSubmit: () => write("/project/releases/cancel", { releaseId, via: "console" }),
    });
  const keep = () =>
    ask({
      title: "Keep it live?",
      verb: "Keep it live",
      body: <p>It will not be taken back.</p>,
      onSubmit: () => write("/project/releases/cancel", { releaseId, onlyUntil: true, via: "console" }),
    });
  return (
    <div class="row">
      <Button class="small" onClick={() => showDialog((close) => <Holdings releaseId={releaseId} close={close} />)}>
        Preview
      </Button>
      {isWaiting && <ShareButton of={{ releaseId }} class="small" />}
      {can("publish") && until && (isWaiting || status === "live") && (
        <Button class="small" onClick={keep}>
          Don't take it back
        </Button>
      )}
      {can("publish") && isWaiting && (
        <Button class="small" onClick={cancel}>
          Cancel
        </Button>
      )}
      {can("publish") && needsAttention && (
        <Button class="small" onClick={() => write("/project/releases/dismiss", { releaseId })}>
          Dismiss
        </Button>
      )}
    </div>
  );
}

function ReleaseRow({ release }: { release: Release }) {
  const { status, summary, subject, problem, conflicts = [], needsAttention } = release;
  const [label, tone] = STATUSES[status];
  return (
    <div class="releases-row">
      <div class="row">
        <Badge tone={tone}>{label}</Badge>
        <b dir="auto">{summary}</b>
      </div>
      <p class="muted">
        {scheduleOf(release)} Scheduled by {subject}.
      </p>
      {problem && !conflicts.length && <p class={needsAttention ? "notice" : undefined}>{plainly(problem)}</p>}
      <Listed heading={plainly(problem ?? "This was in the way")} items={conflicts.map(conflictInWords)} />
      <Actions release={release} />
    </div>
  );
}

export function Releases() {
  const load = async (cursor?: string) => {
    const answer = await core("/project/releases/list", { ended: true, cursor });
    return { rows: answer.releases, cursor: answer.cursor };
  };
  const releases = usePages("releases", load, ["releases"]);
  return (
    <div class="page">
      <Card title="Scheduled releases">
        <p class="muted">
          Times are in {zoneName()}.{" "}
          {can("settings.write") && (
            <a href={route("settings", "general")}>
              {timeZone.value ? "Change the time zone" : "Set the site's time zone"}
            </a>
          )}
        </p>
        <Loaded query={releases}>
          {({ rows }) => (
            <>
              {!rows.length && <p>Nothing is scheduled. Open Publish, and choose Schedule.</p>}
              {rows.map((release) => (
                <ReleaseRow key={release.releaseId} release={release} />
              ))}
              <ShowMore pages={releases} />
            </>
          )}
        </Loaded>
      </Card>
      <ClientLinks />
    </div>
  );
}
