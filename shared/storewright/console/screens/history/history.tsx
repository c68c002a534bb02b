// Every change, with ways back, and the editions of the live site.

import { can } from "../../client/store";
import { unpublished } from "../../live/poll";
import { discard, restore } from "../../review/going-back";
import { Button } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Field, textOf } from "../../ui/form";
import { Menu } from "../../ui/layout";
import { route } from "../../ui/place";
import { storedTime, when, zoneName } from "../../ui/time";
import type { ScreenProps } from "../props";
import { Changes } from "./changes";
import { Editions } from "./editions";
import { chosenFilters, Filters } from "./filters";
import { Jobs } from "./jobs";
import "./history.css";

async function restoreToTime() {
  const time = await ask({
    title: "Restore to a time",
    verb: "Review",
    body: (
      <Field label="Time" hint={`In ${zoneName()}. You see what would change first.`}>
        <input name="time" type="datetime-local" required />
      </Field>
    ),
    onSubmit: (fields) => storedTime(textOf(fields, "time")),
  });
  if (time) await restore(time, `Restore to ${when(time)}`);
}

export function History({ parts }: ScreenProps) {
  const showsEditions = parts[0] === "editions";
  const changes = { label: "Changes", href: route("history") };
  const editions = { label: "Editions of the live site", href: route("history", "editions") };
  return (
    <div class="page">
      <div class="row spread">
        <Menu tabs label="History" links={[changes, editions]} current={(showsEditions ? editions : changes).href} />
        {can("content.write") && !showsEditions && (
          <div class="row">
            <Button onClick={restoreToTime}>Restore to a time</Button>
            {unpublished.value !== 0 && <Button onClick={discard}>Discard unpublished work</Button>}
          </div>
        )}
      </div>
      <Jobs />
      {showsEditions ? (
        <Editions />
      ) : (
        <>
          <Filters />
          <Changes filters={chosenFilters()} />
        </>
      )}
    </div>
  );
}
