// A collection's address, categories and filters, and the tab that lists the collections.

import { touches } from "../../live/changes";
import { useQuery } from "../../live/query";
import { Card, Empty, Menu } from "../../ui/layout";
import { Loaded } from "../../ui/loaded";
import { route } from "../../ui/place";
import { words } from "../../ui/words";
import type { ScreenProps } from "../props";
import { NameAndAddress } from "./collections/address";
import { Categories } from "./collections/categories";
import { Filters, Findable } from "./collections/finding";
import { loadRegistry, REGISTRY, type Registered } from "./collections/registry";

const useRegistry = () => useQuery("registry", loadRegistry, (change) => touches(change, REGISTRY));

function Cards({ row, all }: { row: Registered; all: Registered[] }) {
  const isPages = row.key === "pages";
  return (
    <div class="stack">
      <NameAndAddress row={row} />
      {!isPages && <Categories row={row} />}
      {row.route && <Filters row={row} />}
      {(row.route || isPages) && <Findable row={row} routed={all.flatMap((each) => (each.route ? each.key : []))} />}
    </div>
  );
}

export function CollectionSettings({ collection }: { collection: string }) {
  const unregistered = { key: collection, label: words(collection) };
  return (
    <Loaded query={useRegistry()}>
      {(all) => <Cards key={collection} row={all.find(({ key }) => key === collection) ?? unregistered} all={all} />}
    </Loaded>
  );
}

function AllCollections() {
  const linkTo = ({ key, label, route: address }: Registered) => ({
    href: route("settings", "collections", key),
    label: (
      <>
        <bdi>{label || words(key)}</bdi>
        <small>{address ? `/${address}` : key === "pages" ? "/" : "No pages"}</small>
      </>
    ),
  });
  return (
    <Card title="Collections">
      <p class="muted">Choose one to set its address, its categories and its filters.</p>
      <Loaded query={useRegistry()}>
        {(all) =>
          all.length ? (
            <Menu label="Collections" links={all.map(linkTo)} />
          ) : (
            <Empty title="There are no collections yet">Make one under Content.</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

export function Collections({ parts: [collection] }: ScreenProps) {
  if (!collection) return <AllCollections />;
  return (
    <>
      <div class="row spread">
        <a href={route("settings", "collections")}>All collections</a>
        <a href={route("content", collection)}>Its entries</a>
      </div>
      <CollectionSettings collection={collection} />
    </>
  );
}
