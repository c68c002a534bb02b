// Shows a query's answer, or that it is loading or has failed.

import { type ComponentChildren, type ComponentType, h } from "preact";
import { useMemo } from "preact/hooks";
import { isRefusal, Refusal } from "../client/http";
import { Problem, problemOf } from "../client/problems";
import type { Pages } from "../live/pages";
import { isOffline } from "../live/poll";
import { type Query, useQuery } from "../live/query";
import { Button } from "./button";
import { Empty } from "./layout";

export const Loading = () => (
  <p class="loading muted" role="status">
    Loading…
  </p>
);

/** When loading again fails, what was shown stays, under a note. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children: (data: Data) => ComponentChildren }) {
  const problem = useMemo(() => (query.error ? problemOf(query.error) : ""), [query.error]);
  const again = <Button onClick={query.reload}>Try again</Button>;
  if (query.data === undefined) {
    if (!problem) return <Loading />;
    return (
      <Empty title="This could not be loaded" actions={again}>
        {problem}
      </Empty>
    );
  }
  return (
    <>
      {problem ? (
        <p class="notice row spread" role="status">
          This may be out of date. {problem} {again}
        </p>
      ) : null}
      {children(query.data)}
    </>
  );
}

export const ShowMore = <Row,>({ pages }: { pages: Pages<Row> }) =>
  pages.more ? <Button onClick={pages.more}>Show more</Button> : null;

const NOT_LOADED = "Check your connection. If the console was just updated, reload the page.";

/** A browser remembers that a module failed to load, until the page is loaded again. So none is tried in vain. */
export async function loadCode<Loaded>(load: () => Promise<Loaded>) {
  if (isOffline.peek()) throw new Refusal({ error: "offline", message: "There is no connection." });
  return load().catch(() => {
    throw new Problem(NOT_LOADED);
  });
}

/** Gives a component whose code loads when it is first drawn. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;
  const remember = async () => {
    loaded = await loadCode(load);
    return { component: loaded };
  };
  return (props) => {
    const query = useQuery(null, remember, []);
    if (loaded) return h(loaded, props);
    // Reloading with no connection would put the browser's error page in the console's place.
    const reload = async () => (isRefusal(query.error) || isOffline.peek() ? query.reload() : location.reload());
    return <Loaded query={{ ...query, reload }}>{() => null}</Loaded>;
  };
}
