// Putting the working copy, or the live site, back to how it was.

import { useState } from "preact/hooks";
import { core, write } from "../client/api";
import { isRefusal, type Shape } from "../client/http";
import { Problem, plainly } from "../client/problems";
import { requireSaved } from "../drafts/draft";
import { useQuery } from "../live/query";
import { Button } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Empty } from "../ui/layout";
import { Loaded } from "../ui/loaded";
import { toastChange } from "./change";
import { Listed } from "./notes";
import { Waiting } from "./progress";
import { Review } from "./review";

interface Way {
  path: "/project/restore" | "/project/editions/roll-back";
  to: string;
  title: string;
  detail: string;
  verb: string;
  done: string;
}

export const conflictInWords = ({ path, message }: Shape<"Conflict">) =>
  plainly(`${path}: ${message ?? "It was changed meanwhile."}`);

function GoingBack({ way, close }: { way: Way; close: (isDone?: boolean) => void }) {
  const { path, to } = way;
  const trial = useQuery(to, () => core(path, { to, dryRun: true }), []);
  const [isWaiting, setWaiting] = useState(false);
  const reviewId = trial.data?.total ? trial.data.reviewId : undefined;
  const goBack = async () => {
    setWaiting(true);
    try {
      const { changeId, warning, conflicts } = await write(path, { to, reviewId, via: "console" });
      close(true);
      toastChange(warning ? `${way.done} ${plainly(warning)}` : way.done, changeId);
      if (conflicts.length) void showWhatStayed(conflicts);
    } catch (error) {
      if (!isRefusal(error, "conflict")) throw error;
      await trial.reload();
      throw new Problem("Something has changed since this review, so nothing was done. Read the new one above.");
    } finally {
      setWaiting(false);
    }
  };
  const footer = reviewId && (
    <>
      {isWaiting && <Waiting />}
      <Button class="danger" onClick={goBack}>
        {way.verb}
      </Button>
      <Button onClick={() => close()}>Cancel</Button>
    </>
  );
  return (
    <Dialog title={way.title} size="wide" onClose={close} footer={footer}>
      <Loaded query={trial}>
        {({ conflicts, scheduled = [] }) => (
          <>
            <Listed heading="This cannot be put back" items={conflicts.map(conflictInWords)} />
            {reviewId ? (
              <>
                <p class="muted">{way.detail} Red goes; green comes back.</p>
                <Listed
                  heading="These releases still go live, unless you cancel them under Releases"
                  items={scheduled}
                />
                <Review of={{ reviewId }} />
              </>
            ) : (
              <Empty title="Nothing would change">It is like that already.</Empty>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

const showWhatStayed = (conflicts: Shape<"Conflict">[]) =>
  showDialog((close) => (
    <Dialog title="Not all is as it was then" onClose={close}>
      <Listed heading="This was left" items={conflicts.map(conflictInWords)} />
    </Dialog>
  ));

/** Shows what going back would change, and does exactly that on request. Gives true if it was done. */
async function reviewAndGoBack(way: Way) {
  await requireSaved();
  return showDialog<boolean>((close) => <GoingBack way={way} close={close} />);
}

export const restore = (to: string, title: string) =>
  reviewAndGoBack({
    path: "/project/restore",
    to,
    title,
    detail: "Everybody's later work in the working copy is taken back. The live site stays as it is.",
    verb: "Restore",
    done: "The working copy is restored.",
  });

export const discard = () =>
  reviewAndGoBack({
    path: "/project/restore",
    to: "live",
    title: "Discard unpublished work",
    detail: "Everybody's unpublished work is taken back, so that the working copy matches the live site.",
    verb: "Discard",
    done: "The unpublished work is discarded.",
  });

export const rollBack = (to: string, title: string) =>
  reviewAndGoBack({
    path: "/project/editions/roll-back",
    to,
    title: `Roll the live site back to “${title}”`,
    detail: "Visitors get that edition. Your working copy stays, and what is taken off counts as unpublished.",
    verb: "Roll back",
    done: "The live site is rolled back.",
  });
