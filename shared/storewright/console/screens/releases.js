// What is scheduled, and the links that clients have.

import { announce, app, can, core, pagesOf } from "../lib/api.js";
import { scheduleOf, shareButton } from "../lib/releases.js";
import { review } from "../lib/review.js";
import { zoneName } from "../lib/time.js";
import {
  badge,
  button,
  card,
  confirmThen,
  dialog,
  h,
  link,
  muted,
  outLink,
  page,
  route,
  row,
  stack,
  when,
} from "../lib/ui.js";
import { paged, view } from "../lib/view.js";

const STATUSES = {
  scheduled: ["Scheduled"],
  publishing: ["Going live"],
  live: ["Live for now", "good"],
  takingBack: ["Being taken back"],
  published: ["Published", "good"],
  takenBack: ["Taken back"],
  cancelled: ["Cancelled"],
  failed: ["Not published", "bad"],
};

function actions({ releaseId, status, until, needsAttention }) {
  const change = (step, options) => core(`/project/releases/${step}`, { releaseId, ...options }).then(() => announce());
  const open = async () => {
    const preview = await core("/project/releases/preview", { releaseId }).catch((error) => error);
    const browse = preview.url
      ? row(outLink("Browse the site with it", `${preview.url}?open=/`, "button"))
      : muted(preview.message);
    const lines = h("div", { className: "scrolls", tabIndex: 0 }, await review({ releaseId }));
    dialog("What this release holds", lines, browse).className = "wide";
  };
  const cancel = () =>
    confirmThen("Cancel this release?", "Its changes stay in the working copy.", "Cancel the release", () =>
      change("cancel"),
    );
  const keep = () =>
    confirmThen("Keep it live?", "It will not be taken back.", "Keep it live", () =>
      change("cancel", { onlyUntil: true }),
    );
  const isWaiting = status === "scheduled";
  return row(
    button("Preview", open, "small"),
    isWaiting && shareButton({ releaseId }, "small"),
    can("publish") && [
      until && (isWaiting || status === "live") && button("Don't take it back", keep, "small"),
      isWaiting && button("Cancel", cancel, "small"),
      needsAttention && button("Dismiss", () => change("dismiss"), "small"),
    ],
  );
}

function release(each) {
  const [label, kind] = STATUSES[each.status];
  const conflicts = (each.conflicts ?? []).map(({ path, keys }) => h("small", {}, [path, ...keys].join(" · ")));
  return h(
    "div",
    { className: "stack review-line" },
    row(badge(label, kind), h("b", {}, each.summary)),
    muted(`${scheduleOf(each)} Scheduled by ${each.subject}.`),
    each.problem && h("div", { className: each.needsAttention ? "notice" : "stack" }, each.problem, conflicts),
    actions(each),
  );
}

function clientLink({ linkId, label, summary, subject, endsAt, url }) {
  const withdraw = () =>
    confirmThen("Withdraw this link?", "It stops working at once.", "Withdraw", () =>
      core("/project/links/withdraw", { linkId }).then(() => announce()),
    );
  return h(
    "div",
    { className: "stack review-line" },
    h("b", {}, label ? `${label}: ${summary}` : summary),
    muted(`Ends on ${when(endsAt)}. Made by ${subject}.`),
    row(url && outLink("Open", url, "button small"), (url || can("publish")) && button("Withdraw", withdraw, "small")),
  );
}

export function releases() {
  const scheduled = async () => [
    muted(
      `Times are in ${zoneName()}. `,
      can("settings.write") &&
        link(app.timeZone ? "Change the time zone" : "Set the store's time zone", route("settings", "time")),
    ),
    await paged(pagesOf("/project/releases/list", { ended: true }, "releases"), (rows) =>
      rows.length ? rows.map(release) : muted("Nothing is scheduled. Open Publish, and choose Schedule."),
    ),
  ];
  const links = async () => {
    const { links } = await core("/project/links/list");
    return links.length ? stack(links.map(clientLink)) : muted("There are none. Open Publish, and choose Share.");
  };
  return page(card("Scheduled releases", view(scheduled)), card("Clients' links", view(links)));
}
