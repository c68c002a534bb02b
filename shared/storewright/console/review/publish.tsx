// The Publish dialog. It publishes exactly the review that it shows.

import { useState } from "preact/hooks";
import { write } from "../client/api";
import { isRefusal } from "../client/http";
import { Problem, plainly } from "../client/problems";
import { can } from "../client/store";
import { requireSaved, unsavedDrafts } from "../drafts/draft";
import { titleOf } from "../drafts/wording";
import { Button } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Empty } from "../ui/layout";
import { Loaded } from "../ui/loaded";
import { toast } from "../ui/toasts";
import { ChooseChanges, ChooseEntries, documentsOf } from "./choosing";
import { discard } from "./going-back";
import { Breakage, TakenAlong } from "./notes";
import { Waiting } from "./progress";
import { type Line, Review } from "./review";
import { ScheduledNotice, ShareButton, schedule } from "./scheduling";
import { type Chosen, type Publishable, type Trial, useTrial } from "./trial";

const MODES = { all: "Everything", entries: "Choose entries", changes: "Choose changes" };
type Mode = keyof typeof MODES;

function Conflicts({ trial, choose }: { trial: Trial; choose: (chosen: Chosen) => void }) {
  return (
    <>
      {trial.conflicts.map(({ path, message }, place) => {
        const said = trial.conflictsInWords?.[place];
        return (
          <div key={path} class="notice row spread">
            <p>
              <b dir="auto">{said?.title ?? plainly(path)}</b>
              <br />
              {said && plainly(said.why)} It stays unpublished.
            </p>
            {!message && can("publish") && (
              <Button class="small" onClick={() => choose({ paths: [path], force: true })}>
                Overwrite the live version
              </Button>
            )}
          </div>
        );
      })}
    </>
  );
}

/** Code waits for its Save, so a publish does not take it along. */
const UnsavedCode = () => (
  <>
    {unsavedDrafts.value
      .filter((draft) => draft.isManual)
      .map((draft) => (
        <p key={draft.path} class="notice">
          Your edits to “{titleOf(draft)}” are not saved, so they are not part of this. Save them first to publish them.
        </p>
      ))}
  </>
);

function Publish({ asked, onSent, close }: { asked: Publishable; onSent: () => void; close: () => void }) {
  const [narrowed, narrow] = useState<Chosen>();
  const [mode, setMode] = useState<Mode>("all");
  const [entries, setEntries] = useState<ReadonlyMap<string, Line>>(new Map());
  const [changes, setChanges] = useState<ReadonlyMap<string, true>>(new Map());
  const [isWaiting, setWaiting] = useState(false);
  const chosen: Chosen = narrowed ?? asked;
  const query = useTrial(chosen, isWaiting);
  const trial = query.data;
  const reviewId = trial?.total ? trial.reviewId : undefined;
  const isEverything = !chosen.paths && !chosen.changes;
  const shownMode = narrowed ? "all" : mode;

  async function publish() {
    setWaiting(true);
    try {
      const { conflicts, warning } = await write("/project/publish", { reviewId, via: "console" });
      onSent();
      if (conflicts.length) {
        toast("Published, except for what is listed here.", "notice");
        return await query.reload();
      }
      close();
      toast(warning ? `Published. ${plainly(warning)}` : "Published.", warning ? "notice" : undefined);
    } catch (error) {
      if (!isRefusal(error, "conflict")) throw error;
      await query.reload();
      throw new Problem(`Nothing was published. ${plainly(error.message)} The review above is now up to date.`);
    } finally {
      setWaiting(false);
    }
  }

  async function publishLater(id: string) {
    if (!(await schedule(id))) return;
    onSent();
    close();
  }

  function choosingButtons(id: string) {
    const count = (mode === "entries" ? entries : changes).size;
    const next = async () =>
      narrow(
        mode === "entries" ? { paths: await documentsOf(id, entries.values()) } : { changes: [...changes.keys()] },
      );
    return (
      <Button class="primary" disabled={!count} onClick={next}>
        {count ? `Review ${count} chosen` : "Tick what to publish"}
      </Button>
    );
  }

  const publishingButtons = (id: string) => (
    <>
      {isWaiting && <Waiting />}
      {can("publish") && (
        <Button class="primary" onClick={publish}>
          Publish now
        </Button>
      )}
      {can("publish") && !trial?.conflicts.length && <Button onClick={() => publishLater(id)}>Schedule…</Button>}
      <ShareButton of={{ reviewId: id }} />
      {isEverything && can("content.write") && (
        <Button class="quiet" onClick={async () => (await discard()) && close()}>
          Discard…
        </Button>
      )}
      {!can("publish") && <span class="muted">You may not publish. Ask an owner to.</span>}
    </>
  );

  const footer = (reviewId || narrowed) && (
    <>
      {reviewId && (shownMode === "all" ? publishingButtons(reviewId) : choosingButtons(reviewId))}
      {narrowed && <Button onClick={() => narrow(undefined)}>Back</Button>}
    </>
  );

  function reviewed(found: Trial) {
    if (!found.total && !found.conflicts.length) {
      const why = isEverything ? "The live site matches your working copy." : "None of this is waiting to go live.";
      return <Empty title="Nothing to publish">{why}</Empty>;
    }
    const only = (paths: string[]) =>
      isEverything &&
      can("publish") &&
      found.total > paths.length && (
        <Button class="small" onClick={() => narrow({ paths })}>
          Publish only this
        </Button>
      );
    return (
      <>
        {chosen.force && <p class="notice">This overwrites what was changed on the live site.</p>}
        <ScheduledNotice />
        <Conflicts trial={found} choose={narrow} />
        <TakenAlong trial={found} />
        {reviewId && (
          <>
            <Breakage key={reviewId} trial={found} reviewId={reviewId} />
            <small>Red is what visitors see now; green is what they will see.</small>
            <Review of={{ reviewId }} actions={only} />
          </>
        )}
      </>
    );
  }

  return (
    <Dialog title="Review and publish" size="wide" onClose={close} footer={footer}>
      {isEverything && reviewId && (
        <div class="row">
          {Object.entries(MODES).map(([name, label]) => (
            <Button key={name} class="small quiet" aria-pressed={name === mode} onClick={() => setMode(name as Mode)}>
              {label}
            </Button>
          ))}
        </div>
      )}
      <UnsavedCode />
      {query.isOutdated && (
        <p class="notice row spread" role="status">
          Something has been edited since this review was made.
          <Button class="small" onClick={query.reload}>
            Update the review
          </Button>
        </p>
      )}
      {!trial && !query.error && <Waiting />}
      <Loaded query={query}>
        {(found) => {
          if (!reviewId || shownMode === "all") return reviewed(found);
          if (shownMode === "changes") return <ChooseChanges ticked={changes} onTick={setChanges} />;
          return <ChooseEntries reviewId={reviewId} ticked={entries} onTick={setEntries} />;
        }}
      </Loaded>
    </Dialog>
  );
}

/** Saves what is being typed, and opens the review. Gives true if it was published or scheduled. */
export async function reviewAndPublish(asked: Publishable = {}) {
  await requireSaved();
  let isSent = false;
  const onSent = () => {
    isSent = true;
  };
  await showDialog((close) => <Publish asked={asked} onSent={onSent} close={close} />);
  return isSent;
}
