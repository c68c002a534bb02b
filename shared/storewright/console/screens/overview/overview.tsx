// The first screen: what waits, sales, and the widgets that the store's owners have chosen.

import { core } from "../../client/api";
import { can } from "../../client/store";
import { useCollections } from "../../entries/collections";
import { touches } from "../../live/changes";
import { useQuery } from "../../live/query";
import { Button } from "../../ui/button";
import { Card } from "../../ui/layout";
import { Loaded } from "../../ui/loaded";
import { route } from "../../ui/place";
import { FirstSteps } from "./first-steps";
import { Sales } from "./sales";
import { keyOf, WidgetCard } from "./widgets";
import "./overview.css";

const Welcome = () => (
  <Card title="Ask for a change">
    <p class="muted">
      Describe it in your own words. You see it on a working copy first, and nothing goes live until you publish.
    </p>
    <div class="row">
      <a class="button primary" href={route("chat")}>
        Open the chat
      </a>
      <a class="button" href={route("site")}>
        Edit by hand
      </a>
      <a class="button quiet" href={route("settings", "tokens")}>
        Connect your own assistant
      </a>
    </div>
  </Card>
);

function NoBrowser() {
  const status = useQuery("browser", () => core("/project/browser", {}), []).data;
  if (!status || status.isAvailable) return null;
  return (
    <details class="notice">
      <summary>There is no browser, so the assistant cannot look at pages and reviews have no pictures.</summary>
      <p>{status.advice}</p>
    </details>
  );
}

export function Overview() {
  const settings = useQuery(
    "widgets",
    () => core("/project/console/read", {}),
    (change) => touches(change, "setup/"),
  );
  const collections = useCollections().data;
  const isShop = collections?.some(({ key }) => key === "products");
  return (
    <div class="page">
      <Welcome />
      {collections && can("settings.write") && <FirstSteps isShop={Boolean(isShop)} />}
      {isShop && can("reports.read") && <Sales />}
      <Loaded query={settings}>
        {(found) => (
          <>
            <div class="overview-widgets">
              {found.overview.widgets.map((widget) => (
                <WidgetCard key={keyOf(widget)} widget={widget} />
              ))}
            </div>
            {can("settings.write") && (
              <div class="row">
                <Button
                  class="quiet"
                  onClick={async () => (await import("./arranging")).arrange(found, collections ?? [])}
                >
                  Choose widgets and pins
                </Button>
              </div>
            )}
          </>
        )}
      </Loaded>
      <NoBrowser />
    </div>
  );
}
