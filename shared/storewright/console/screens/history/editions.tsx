// What the live site has been, with a way back to each edition.

import { core } from "../../client/api";
import { can } from "../../client/store";
import { usePages } from "../../live/pages";
import { rollBack } from "../../review/going-back";
import { madeBy } from "../../review/makers";
import { Button } from "../../ui/button";
import { Badge } from "../../ui/layout";
import { Loaded, ShowMore } from "../../ui/loaded";
import { when } from "../../ui/time";

export function Editions() {
  const editions = usePages("editions", async (cursor) => {
    const answer = await core("/project/editions/list", { cursor, limit: 25 });
    return { rows: answer.editions, cursor: answer.cursor };
  });
  return (
    <Loaded query={editions}>
      {({ rows }) => (
        <>
          <p class="muted">Each publish makes an edition. Rolling back gives visitors an earlier one, whole.</p>
          <div class="history-list">
            {rows.map((edition) => (
              <div key={edition.id} class="history-edition row spread">
                <span>
                  <b dir="auto">{edition.title}</b>
                  <small>{[when(edition.at), madeBy(edition)].filter(Boolean).join(" · ")}</small>
                </span>
                {edition.current && <Badge tone="good">Live now</Badge>}
                {!edition.current && can("publish") && (
                  <Button class="small" onClick={() => rollBack(edition.id, edition.title)}>
                    Roll back to this
                  </Button>
                )}
              </div>
            ))}
          </div>
          <ShowMore pages={editions} />
        </>
      )}
    </Loaded>
  );
}
