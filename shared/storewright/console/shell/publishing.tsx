// The top bar's right side: what is waiting, the live site, and Publish.

import { core } from "../client/api";
import { unsavedDrafts } from "../drafts/draft";
import { unpublished } from "../live/poll";
import { useQuery } from "../live/query";
import { OutLink } from "../ui/button";
import { route } from "../ui/place";

const loadLiveUrl = () =>
  core("/project/preview", { env: "prod" }).then(
    ({ url }) => url,
    () => route("settings", "domains"),
  );

export function Publishing() {
  const waiting = unpublished.value;
  // Nothing is called live over edits that the store has yet to get.
  const isKnown = waiting !== undefined && (waiting > 0 || !unsavedDrafts.value.length);
  const liveUrl = useQuery("live", loadLiveUrl, ["settings"]).data;
  return (
    <>
      {isKnown && <small>{waiting ? `${waiting.toLocaleString()} unpublished` : "Everything is live"}</small>}
      {liveUrl && (
        <OutLink href={liveUrl} class="button quiet wide-only">
          View site
        </OutLink>
      )}
    </>
  );
}
