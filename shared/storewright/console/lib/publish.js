import { announce, can, core } from "./api.js";
import { breakage, takenAlong } from "./breaks.js";
import { discardButton } from "./going-back.js";
import { withProgress } from "./progress.js";
import { scheduleButton, scheduledNotice, shareButton } from "./releases.js";
import { review } from "./review.js";
import { button, counted, dialog, empty, h, muted, row, stack, toast } from "./ui.js";
import { view } from "./view.js";

/** Reviews everything, or `paths` or `changes` with what they need, and on request publishes exactly that review. */
export function reviewAndPublish(paths, changes) {
  const top = h("div", { hidden: true });
  const ask = (body) => withProgress(top, core("/project/publish", body));
  const whole = { paths, changes };
  let chosen = whole;
  const close = () => element.close();

  async function draw(again) {
    const trial = await ask({ ...chosen, dryRun: true });
    const { reviewId, conflicts, total } = trial;

    function choose(choice) {
      chosen = choice;
      return again();
    }

    async function publish() {
      const result = await ask({ reviewId, via: "console" }).catch(async (error) => {
        // A stale review is replaced by a new one, which has to be read in its turn.
        await again();
        throw error;
      });
      const published = `Published ${counted(result.total, "document")}.`;
      const warning = result.conflicts.length ? "What is listed here stays unpublished." : result.warning;
      toast(warning ? `${published} ${warning}` : published, warning && "notice");
      if (chosen === whole && !result.warning) element.close();
      chosen = whole;
      announce();
    }

    function conflict({ path, message }, place) {
      const { title, why } = trial.conflictsInWords[place];
      const overwrite = () => choose({ paths: [path], force: true });
      return h(
        "div",
        { className: "notice" },
        h("b", {}, title),
        muted(`${why} It stays unpublished.`),
        !message && can("publish") && button("Overwrite the live version", overwrite),
      );
    }

    const back = chosen !== whole && button("Back", () => choose(whole));
    if (!total && !conflicts.length) {
      const why = changes ? "None of this change is waiting to go live." : "The live site matches your working copy.";
      return empty("Nothing to publish", why, back);
    }
    const only = (documents) =>
      can("publish") &&
      !back &&
      !changes &&
      total > documents.length &&
      button("Publish only this", () => choose({ paths: documents }), "small");
    return [
      muted("Red is what visitors see now; green is what they will see."),
      h(
        "div",
        { className: "scrolls", tabIndex: 0 },
        stack(
          chosen.force && h("div", { className: "notice" }, "This overwrites what was changed on the live site."),
          await scheduledNotice(close),
          conflicts.map(conflict),
          takenAlong(trial),
          breakage(trial),
          await review({ reviewId }, { actions: only }),
        ),
      ),
      can("publish")
        ? row(
            total > 0 && button(`Publish ${counted(total, "document")}`, publish, "primary"),
            !conflicts.length && scheduleButton(reviewId, close),
            shareButton({ reviewId }),
            !chosen.paths && !chosen.changes && discardButton(),
            back,
          )
        : row(shareButton({ reviewId }), muted("You may not publish. Ask an owner for that right.")),
    ];
  }

  const element = dialog("Review and publish", top, view(draw));
  element.className = "wide";
}
