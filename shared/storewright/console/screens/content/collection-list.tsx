// The collections, in their groups.

import { can } from "../../client/store";
import { type Collection, countEntries, type Registry } from "../../entries/collections";
import { useQuery } from "../../live/query";
import { Button } from "../../ui/button";
import { Icon } from "../../ui/icon";
import { Menu } from "../../ui/layout";
import { route } from "../../ui/place";
import { newCollection } from "./new-collection";

export function CollectionList({ registry, current }: { registry: Registry; current: string }) {
  const { collections, groups } = registry;
  const keys = collections.map(({ key }) => key);
  const counts = useQuery(keys, () => countEntries(keys)).data;
  const grouped = groups.map(({ id, name }) => ({
    name,
    members: collections.filter((each) => each.groups?.includes(id)),
  }));
  const others = collections.filter((each) => !grouped.some(({ members }) => members.includes(each)));
  const link = ({ key, label }: Collection) => ({
    href: route("content", key),
    label: (
      <>
        <span class="clipped" dir="auto">
          {label}
        </span>
        <small>{counts?.get(key)?.toLocaleString()}</small>
      </>
    ),
  });
  return (
    <>
      {[{ name: "Collections", members: others }, ...grouped]
        .filter(({ members }) => members.length)
        .map(({ name, members }) => (
          <div key={name}>
            <h2 dir="auto">{name}</h2>
            <Menu label={name} links={members.map(link)} current={route("content", current)} />
          </div>
        ))}
      {can("schemas.write") && (
        <Button class="quiet" onClick={newCollection}>
          <Icon name="plus" /> New collection
        </Button>
      )}
    </>
  );
}
