// The top bar's right side: what is waiting, the live site, and Publish.

import { core } from "../client/api";
import { useQuery } from "../live/query";
import { OutLink } from "../ui/button";
import { route } from "../ui/place";

const loadLiveUrl = () =>
  core("/project/preview", { env: "prod" }).then(
    ({ url }) => url,
    () => route("settings", "domains"),
  );

export function Publishing() {
  const waiting = useQuery("count", () => core("/project/publish/count", {})).data?.total;
  const liveUrl = useQuery("live", loadLiveUrl, ["settings"]).data;
  return (
    <>
      {waiting !== undefined && (
        <small>{waiting ? `${waiting.toLocaleString()} unpublished` : "Everything is live"}</small>
      )}
      {liveUrl && (
        <OutLink href={liveUrl} class="button quiet wide-only">
          View site
        </OutLink>
      )}
    </>
  );
}
