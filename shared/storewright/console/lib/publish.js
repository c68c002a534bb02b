import { announce, can, core } from "./api.js";
import { withProgress } from "./progress.js";
import { review } from "./review.js";
import { button, counted, dialog, empty, h, muted, row, stack, toast } from "./ui.js";
import { view } from "./view.js";

/** Shows demo against prod, for everything or for `paths` and what they need, and publishes on request. */
export function reviewAndPublish(paths) {
  const top = h("div", { hidden: true });
  const ask = (options) => withProgress(top, core("/project/publish", { paths, ...options }));

  async function publish(options) {
    const result = await ask({ via: "console", ...options });
    toast(result.warning ?? `Published ${counted(result.total, "document")}.`, result.warning && "notice");
    if (!options.paths && !result.warning) element.close();
    announce();
  }

  function conflict({ path, keys, message }) {
    const overwrite = () => publish({ paths: [path], force: true });
    const why = message ?? `The live site was changed too: ${keys.join(", ")}.`;
    return h(
      "div",
      { className: "notice" },
      h("b", {}, path),
      muted(why),
      !message && can("publish") && button("Overwrite the live version", overwrite),
    );
  }

  async function draw() {
    const { conflicts, total } = await ask({ dryRun: true });
    if (!total && !conflicts.length) return empty("Nothing to publish", "The live site matches your working copy.");
    const only = (documents) =>
      can("publish") &&
      total > documents.length &&
      button("Publish only this", () => publish({ paths: documents }), "small");
    return [
      muted("Red is what visitors see now; green is what they will see."),
      h(
        "div",
        { className: "scrolls", tabIndex: 0 },
        stack(conflicts.map(conflict), await review({ paths }, { actions: only })),
      ),
      can("publish")
        ? total && row(button(`Publish ${counted(total, "document")}`, () => publish({}), "primary"))
        : muted("You may not publish. Ask an owner for that right."),
    ];
  }

  const element = dialog("Review and publish", top, view(draw));
  element.className = "wide";
}
