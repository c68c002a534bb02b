// Scheduling a publish, and sharing its review with a client.

import { copyable } from "../sign-in/dom.js";
import { announce, app, can, core, newId } from "./api.js";
import { storedTime, zoneName } from "./time.js";
import { button, dialog, field, formDialog, h, input, link, muted, route, select, toast, when } from "./ui.js";

/** What is to happen to a release, or has, by the clocks that the rest of the console uses. */
export function scheduleOf({ status, at, until }) {
  if (status === "cancelled" || status === "failed") return `Was to go live on ${when(at)}.`;
  if (status === "takenBack") return `Was live from ${when(at)} to ${when(until)}.`;
  if (status === "published") return `Went live on ${when(at)}.`;
  const start = status === "live" || status === "takingBack" ? "Is live" : `Goes live on ${when(at)}`;
  return until ? `${start}, and is taken back on ${when(until)}.` : `${start}.`;
}

/** For the top bar, which is on every screen. */
export async function releasesNote() {
  const { releases, cursor } = await core("/project/releases/list");
  if (releases.some((each) => each.needsAttention)) return link("A release needs you", route("releases"), "badge bad");
  return releases.length > 0 && link(`${releases.length}${cursor ? "+" : ""} scheduled`, route("releases"), "badge");
}

/** For the Publish screen, whose list includes what is scheduled until that is live. */
export async function scheduledNotice(leave) {
  const { releases } = await core("/project/releases/list");
  const waiting = releases.filter((each) => each.status === "scheduled");
  return (
    waiting.length > 0 &&
    h(
      "div",
      { className: "notice" },
      h("b", {}, "Some work is scheduled. Publishing it here puts it live now, and for good."),
      waiting.map((each) => h("p", {}, each.summary, " — ", scheduleOf(each))),
      h("a", { href: route("releases"), onclick: leave }, "See the releases"),
    )
  );
}

export function scheduleButton(reviewId, done) {
  // The server knows the store's zone, and refuses a time that its clocks skip.
  const moment = (typed) => (!typed ? null : app.timeZone ? typed : storedTime(typed));
  const open = () => {
    const idempotencyKey = newId("schedule");
    const schedule = async ({ at, until }) => {
      if (!at && !until) throw new Error("Choose when it goes live, when it is taken back, or both.");
      await core("/project/publish", {
        reviewId,
        at: moment(at),
        until: moment(until),
        via: "console",
        idempotencyKey,
      });
      toast(at ? "Scheduled." : "Published. It will be taken back.");
      done();
      announce();
    };
    const time = (name) => input(name, { type: "datetime-local", required: false });
    formDialog(
      "Schedule this release",
      "Schedule",
      schedule,
      muted(`Exactly what you have reviewed goes live, whatever is edited meanwhile. Times are in ${zoneName()}.`),
      field("Goes live", time("at"), "Leave it empty to publish now."),
      field("Is taken back", time("until"), "Leave it empty to keep it live."),
    );
  };
  return can("publish") && button("Schedule…", open);
}

/** `of` is `{reviewId}` or `{releaseId}`. */
export function shareButton(of, className = "") {
  const share = async ({ label, days }) => {
    const { url, endsAt } = await core("/project/links/create", { ...of, label, days: Number(days) });
    const note = `It ends on ${when(endsAt)}. You can withdraw it sooner, under Releases.`;
    dialog("The link is ready", copyable("Link", url), muted(note));
    announce();
  };
  const spans = [
    ["7", "A week"],
    ["1", "A day"],
    ["30", "30 days"],
  ];
  const open = () =>
    formDialog(
      "Share with a client",
      "Make the link",
      share,
      muted("Whoever has the link can read these changes and browse the site with them. They need no account."),
      field("Whom it is for", input("label", { required: false, maxLength: 100 }), "Only members see this."),
      field("It lasts", select(spans, { name: "days" })),
    );
  return (can("content.write") || can("publish")) && button("Share…", open, className);
}
