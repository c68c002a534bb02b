// What a change did, where it stands, and taking it back.

import type { ComponentProps } from "preact";
import { core, write } from "../client/api";
import type { Shape } from "../client/http";
import { plainly } from "../client/problems";
import { can } from "../client/store";
import { flushAll } from "../drafts/draft";
import { touches } from "../live/changes";
import { useQuery } from "../live/query";
import { Button } from "../ui/button";
import { ask, Dialog, showDialog } from "../ui/dialog";
import { Badge } from "../ui/layout";
import { Loaded } from "../ui/loaded";
import { toast } from "../ui/toasts";
import { Listed } from "./notes";
import { Review } from "./review";

export type ListedChange = Shape<"ListedChange">;

/** Those by which History filters. */
export const STATES = { unpublished: "Unpublished", live: "Live", undone: "Undone" };

export function StateBadges({ change }: { change: ListedChange }) {
  const { state, undoes, partlyLive, partlyUndone, stillLive, unfinishedJob } = change;
  const label = state === "replaced" ? (undoes ? "Nothing to publish" : "Replaced") : STATES[state];
  return (
    <>
      {unfinishedJob && <Badge tone="bad">Unfinished</Badge>}
      {partlyUndone && <Badge tone="bad">Partly undone</Badge>}
      <Badge tone={state === "live" ? "good" : state === "unpublished" ? "notice" : undefined}>
        {partlyLive ? "Partly published" : label}
      </Badge>
      {stillLive && <Badge tone="bad">Live until you publish</Badge>}
    </>
  );
}

/** Takes a change back, and says what came of it. */
export async function undoChange(changeId: string) {
  await flushAll();
  const {
    summary,
    warning,
    conflictsInWords = [],
  } = await write("/project/changes/undo", {
    undo: changeId,
    via: "console",
  });
  const said = plainly([summary, warning].filter(Boolean).join(" "));
  if (!conflictsInWords.length) return void toast(said, warning ? "notice" : undefined);
  void showDialog((close) => (
    <Dialog title="Undo" onClose={close}>
      <p>{said}</p>
      <Listed heading="Left as it is" items={conflictsInWords.map(({ title, why }) => `${title}: ${plainly(why)}`)} />
    </Dialog>
  ));
}

function undoAsking({ changeId, env, title }: ListedChange) {
  if (env === "demo") return undoChange(changeId);
  return ask({
    title: "Undo this on the live site?",
    verb: "Undo it",
    isDangerous: true,
    body: <p>“{title}” is taken back for visitors at once. Later work stays, and so does your working copy.</p>,
    onSubmit: () => undoChange(changeId),
  });
}

/** Publish and Undo, as far as the change's state and the person's role allow. */
export function ChangeActions({ change }: { change: ListedChange }) {
  const { changeId, env, state, partlyUndone } = change;
  const publish = async () => (await import("./publish")).reviewAndPublish({ changes: [changeId] });
  return (
    <>
      {state === "unpublished" && can("publish") && (
        <Button class="small" onClick={publish}>
          Publish this change
        </Button>
      )}
      {state !== "undone" && can(env === "prod" ? "publish" : "content.write") && (
        <Button class="small" onClick={() => undoAsking(change)}>
          {partlyUndone ? "Undo the rest" : "Undo"}
        </Button>
      )}
    </>
  );
}

/** A change grows while its turn or its job runs, so its review follows its documents. */
export const ChangeReview = ({
  change,
  ...rest
}: { change: ListedChange } & Omit<ComponentProps<typeof Review>, "of">) => (
  <Review
    of={{ changeId: change.changeId }}
    {...rest}
    follows={(news) => touches(news, ...change.paths) || Boolean(change.morePaths && news.paths.length)}
  />
);

/** A change with its state, its review, Publish and Undo. */
export function ChangeCard({ changeId, title = "What changed" }: { changeId: string; title?: string }) {
  const described = useQuery(changeId, () => core("/project/changes/describe", { changeId }));
  return (
    <Loaded query={described}>
      {(change) => (
        <div class="card review-change">
          <div class="row spread">
            <b>{title}</b>
            <span class="row">
              <StateBadges change={change} />
            </span>
          </div>
          <ChangeReview change={change} openLines={3} />
          <div class="row">
            <ChangeActions change={change} />
          </div>
        </div>
      )}
    </Loaded>
  );
}

/** Says what was done, with Undo if it made a change. */
export function toastChange(message: string, changeId: string | null | undefined) {
  if (!changeId) return void toast(message);
  const dismiss = toast(
    <>
      {message}{" "}
      <Button class="link" onClick={() => undoChange(changeId).then(dismiss)}>
        Undo
      </Button>
    </>,
  );
}
