// Whether visitors see an entry, and making it so.

import { Problem } from "../../../client/problems";
import { can } from "../../../client/store";
import { type Draft, requireSaved, unsavedDrafts } from "../../../drafts/draft";
import { labelOf } from "../../../fields/declared";
import { reviewAndPublish } from "../../../review/publish";
import { useAction } from "../../../ui/action";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Field, textOf } from "../../../ui/form";
import { Badge } from "../../../ui/layout";
import { storedTime, typedTime, when, zoneName } from "../../../ui/time";
import { words } from "../../../ui/words";
import { type OpenEntry, pathIn, readStanding, statusOf } from "./open-entry";

const STATUSES = ["published", "draft", "scheduled"];

const isLive = ({ standing }: OpenEntry) => standing.languages.some((each) => each.isLive);
const isChanged = ({ standing, draft, governing }: OpenEntry) =>
  draft.unsaved.length + governing.unsaved.length > 0 || standing.languages.some((each) => each.isChanged);

export function LiveBadge({ entry }: { entry: OpenEntry }) {
  const status = statusOf(entry.governing);
  const due = typedTime(entry.governing.values.publishAt);
  if (isLive(entry)) {
    if (status === "draft") return <Badge tone="notice">Still live</Badge>;
    return isChanged(entry) ? <Badge tone="notice">Changes not live</Badge> : <Badge tone="good">Live</Badge>;
  }
  if (status === "draft") return <Badge>Not live</Badge>;
  const isSet = status === "scheduled" && due && !isChanged(entry);
  return isSet ? (
    <Badge tone="good">Live from {when(storedTime(due))}</Badge>
  ) : (
    <Badge tone="notice">Not live yet</Badge>
  );
}

function askForTime(draft: Draft) {
  const hint = `Time in ${zoneName().replaceAll("_", " ")}. Publish the entry now, and visitors see it from then on.`;
  return ask({
    title: "Schedule this entry",
    verb: "Schedule",
    body: (
      <Field label="Visible from" hint={hint}>
        <input name="at" type="datetime-local" required defaultValue={typedTime(draft.values.publishAt)} />
      </Field>
    ),
    onSubmit: (fields) => {
      draft.set(["publishAt"], storedTime(textOf(fields, "at")));
      draft.set(["status"], "scheduled");
    },
  });
}

export function StatusChoice({ entry: { governing } }: { entry: OpenEntry }) {
  const { run } = useAction();
  const status = statusOf(governing);
  const choose = (chosen: string) =>
    chosen === "scheduled" ? askForTime(governing) : governing.set(["status"], chosen);
  return (
    <select
      aria-label="Status"
      value={status}
      disabled={!can("content.write")}
      onChange={({ currentTarget }) => {
        const chosen = currentTarget.value;
        // Until the time is given, the status is what it was.
        if (chosen === "scheduled") currentTarget.value = status;
        void run(() => choose(chosen));
      }}
    >
      {STATUSES.map((each) => (
        <option key={each} value={each}>
          {words(each)}
        </option>
      ))}
    </select>
  );
}

async function publishAsItIs(entry: OpenEntry) {
  await requireSaved();
  const { languages } = await readStanding(entry);
  const paths = languages.filter(({ rev, isChanged }) => rev || isChanged).map(({ locale }) => pathIn(locale, entry));
  return reviewAndPublish({ paths });
}

/** A draft need not be complete, so this is where what it lacks comes out. */
async function requireComplete({ schema, governing: draft }: OpenEntry) {
  if (await draft.flush()) return;
  const problems = unsavedDrafts.value.find(({ path }) => path === draft.path)?.shown.value.problems ?? [];
  const wanting = schema.fields.filter((field) => problems.some(({ key }) => key.split(".")[0] === field.key));
  if (wanting.length) throw new Problem(`It cannot go live yet. First complete: ${wanting.map(labelOf).join(", ")}.`);
}

/** A draft that is published as it is stays hidden, so it stops being one first, and is one again if they decline. */
async function putLive(entry: OpenEntry) {
  const { governing } = entry;
  let isTaken = false;
  governing.set(["status"], "published");
  try {
    await requireComplete(entry);
    isTaken = await publishAsItIs(entry);
  } finally {
    if (!isTaken) governing.set(["status"], "draft");
  }
}

export function PublishButton({ entry }: { entry: OpenEntry }) {
  if (!can("publish")) return null;
  const isDraft = statusOf(entry.governing) === "draft";
  const takesOff = isDraft && isLive(entry);
  const publish = () => (takesOff || !isDraft ? publishAsItIs(entry) : putLive(entry));
  return (
    <Button class={isDraft || isChanged(entry) ? "primary small" : "small"} onClick={publish}>
      {takesOff ? "Take off the site" : "Publish entry"}
    </Button>
  );
}
