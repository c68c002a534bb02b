// Scheduling a publish, and sharing its review with a client.

import { core, newId, write } from "../client/api";
import type { Shape } from "../client/http";
import { Problem } from "../client/problems";
import { can, timeZone } from "../client/store";
import { announce } from "../live/changes";
import { useQuery } from "../live/query";
import { Button } from "../ui/button";
import { ask, Dialog, showDialog } from "../ui/dialog";
import { Copyable, Field, textOf } from "../ui/form";
import { route } from "../ui/place";
import { storedTime, when, zoneName } from "../ui/time";
import { toast } from "../ui/toasts";
import { Listed } from "./notes";
import type { ReviewOf } from "./of";

/** What is to happen to a release, or has, by the clocks that the rest of the console uses. */
export function scheduleOf({ status, at, until }: Shape<"ShownRelease">) {
  if (status === "cancelled" || status === "failed") return `Was to go live on ${when(at)}.`;
  if (status === "takenBack") return `Was live from ${when(at)}${until ? ` to ${when(until)}` : ""}.`;
  if (status === "published") return `Went live on ${when(at)}.`;
  const start = status === "live" || status === "takingBack" ? "Is live" : `Goes live on ${when(at)}`;
  return until ? `${start}, and is taken back on ${when(until)}.` : `${start}.`;
}

/** What is unpublished includes what is scheduled, until that is live. */
export function ScheduledNotice() {
  const releases = useQuery("scheduled", () => core("/project/releases/list", {}), ["releases"]).data?.releases ?? [];
  const items = releases
    .filter((each) => each.status === "scheduled")
    .map((each) => (
      <>
        <a href={route("releases")}>{each.summary}</a> {scheduleOf(each)}
      </>
    ));
  return <Listed heading="Some work is scheduled. Publishing it here puts it live now, and for good." items={items} />;
}

/** Gives true once it is scheduled. */
export function schedule(reviewId: string) {
  const attempt = newId("schedule");
  // The server knows the store's zone, and refuses a time that its clocks skip.
  const moment = (typed: string) => (!typed ? null : timeZone.value ? typed : storedTime(typed));
  return ask({
    title: "Schedule this release",
    verb: "Schedule",
    body: (
      <>
        <p class="muted">
          Exactly what you have reviewed goes live, whatever is edited meanwhile. Times are in {zoneName()}.
        </p>
        <Field label="Goes live" hint="Leave it empty to publish now.">
          <input name="at" type="datetime-local" />
        </Field>
        <Field label="Is taken back" hint="Leave it empty to keep it live.">
          <input name="until" type="datetime-local" />
        </Field>
      </>
    ),
    onSubmit: async (fields) => {
      const at = moment(textOf(fields, "at"));
      const until = moment(textOf(fields, "until"));
      if (!at && !until) throw new Problem("Choose when it goes live, when it is taken back, or both.");
      await write("/project/publish", { reviewId, at, until, via: "console", idempotencyKey: attempt });
      toast(at ? "Scheduled." : "Published. It will be taken back.");
      return true;
    },
  });
}

async function share(of: ReviewOf) {
  const link = await ask({
    title: "Share with a client",
    verb: "Make the link",
    body: (
      <>
        <p class="muted">
          Whoever has the link can read these changes and browse the site with them. They need no account.
        </p>
        <Field label="Whom it is for" hint="Only members see this.">
          <input name="label" maxLength={100} dir="auto" />
        </Field>
        <Field label="It lasts">
          <select name="days">
            <option value="7">A week</option>
            <option value="1">A day</option>
            <option value="30">30 days</option>
          </select>
        </Field>
      </>
    ),
    onSubmit: (fields) =>
      core("/project/links/create", { ...of, label: textOf(fields, "label"), days: Number(textOf(fields, "days")) }),
  });
  if (!link) return;
  announce({ topics: ["releases"], paths: [] });
  const hint = `It ends on ${when(link.endsAt)}. You can withdraw it sooner, under Releases.`;
  await showDialog((close) => (
    <Dialog title="The link is ready" onClose={close}>
      <Copyable label="Link" value={link.url ?? ""} hint={hint} />
    </Dialog>
  ));
}

export const ShareButton = ({ of, ...rest }: { of: Pick<ReviewOf, "reviewId" | "releaseId">; class?: string }) =>
  can("content.write") || can("publish") ? (
    <Button {...rest} onClick={() => share(of)}>
      Share…
    </Button>
  ) : null;
