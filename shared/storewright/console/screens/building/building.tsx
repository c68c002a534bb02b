// What the Schemas, Elements and Mail templates screens share: a list, the open item, and an assistant of its own.

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { core } from "../../client/api";
import type { Values } from "../../client/http";
import { keyFor, untaken } from "../../fields/declaring/declarations";
import type { Query } from "../../live/query";
import { IconButton } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Field, textOf } from "../../ui/form";
import { Empty, Menu } from "../../ui/layout";
import { Loaded } from "../../ui/loaded";
import { go, route, useTitle } from "../../ui/place";
import { Workspace } from "../../ui/workspace";
import "./building.css";

export interface Item {
  id: string;
  name: string;
  /** The heading that it is listed under. */
  group?: string;
}

/** Every document of a small folder, such as the elements, with the values at these keys. */
export async function listFolder(path: string, fields: string[]) {
  const found: { id: string; values: Values }[] = [];
  let cursor: string | undefined;
  do {
    const page = await core("/admin/list", { path, fields, limit: 200, cursor });
    found.push(...page.documents.map((each) => ({ id: each.path.slice(path.length + 1), values: each.values })));
    cursor = page.cursor;
  } while (cursor);
  return found;
}

export const textIn = (value: unknown) => (typeof value === "string" ? value : "");

/** An id that none of the items has. */
export function idFor(name: string, items: { id: string }[], otherwise: string) {
  const dashed = keyFor(name, [], otherwise).replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return untaken(
    dashed,
    items.map(({ id }) => id),
  );
}

/** Asks for a name, and opens what `create` makes of it. That gives the new id. */
export async function askForNew(screen: string, noun: string, create: (name: string) => Promise<string>) {
  const id = await ask({
    title: `New ${noun}`,
    verb: "Create",
    body: (
      <Field label="Name">
        <input name="name" required dir="auto" maxLength={80} />
      </Field>
    ),
    onSubmit: (fields) => create(textOf(fields, "name")),
  });
  if (id) go(route(screen, id));
}

interface Props {
  screen: string;
  heading: string;
  noun: string;
  items: Query<Item[]>;
  /** From the address. Without one, the first item opens. */
  id: string;
  onAdd: () => unknown;
  editor: (item: Item) => ComponentChildren;
  assistant: (item: Item) => ComponentChildren;
}

export function Building({ screen, heading, noun, items, id, onAdd, editor, assistant }: Props) {
  const first = items.data?.[0]?.id;
  useEffect(() => {
    if (!id && first) go(route(screen, first), { replace: true });
  }, [id, first]);
  const listed = items.data?.find((each) => each.id === id);
  const open = id && items.data ? (listed ?? { id, name: "" }) : undefined;
  useTitle(listed?.name);
  const menus = (all: Item[]) =>
    [...Map.groupBy(all, ({ group }) => group ?? "")].map(([group, members]) => (
      <div key={group}>
        {group && <h2>{group}</h2>}
        <Menu
          label={group || `All ${heading.toLowerCase()}`}
          current={route(screen, id)}
          links={members.map((each) => ({ label: <span dir="auto">{each.name}</span>, href: route(screen, each.id) }))}
        />
      </div>
    ));
  const list = (
    <>
      <div class="row spread building-heading">
        <b>{heading}</b>
        <IconButton icon="plus" label={`New ${noun}`} onClick={onAdd} />
      </div>
      <Loaded query={items}>{menus}</Loaded>
    </>
  );
  const none = items.data?.length === 0 && (
    <Empty title={`No ${noun} yet`}>Add one with +, or ask for one in Chat.</Empty>
  );
  return (
    <Workspace
      panes={[
        { kind: "list", label: heading, content: list },
        { kind: "main", label: "Edit", content: open ? editor(open) : none },
        ...(open ? [{ kind: "chat" as const, label: "Assistant", content: assistant(open) }] : []),
      ]}
    />
  );
}
