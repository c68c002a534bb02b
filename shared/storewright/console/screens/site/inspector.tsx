// Says what was clicked on the page and what an edit of it reaches, and has its controls.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { problemOf } from "../../client/problems";
import { can } from "../../client/store";
import { type Draft, valueAt } from "../../drafts/draft";
import { useHere, WhoElse } from "../../live/presence";
import type { Picked } from "../../preview/preview";
import { Button, IconButton } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { ProblemNote } from "../../ui/form";
import { route, routeTo } from "../../ui/place";
import { templateOf, useElements } from "./documents";
import { ItemActions } from "./items";
import { NodeActions } from "./node-actions";
import { PicturePart } from "./picture-part";
import { RichPart } from "./rich-part";
import { SectionFields } from "./sections";
import {
  isAsShown,
  isEntry,
  itemAround,
  mayEdit,
  nameOf,
  reachOf,
  reachOfTemplate,
  type Source,
  useSourceDraft,
} from "./sources";

export interface Selection {
  picked?: Picked;
  source?: Source;
  /** The section around it. */
  section?: Source;
}

interface Props extends Selection {
  address: string | undefined;
  onSelect: (selection: Selection | undefined) => void;
  onFollow: (address: string) => void;
}

export function Inspector(props: Props) {
  const { picked, source } = props;
  if (source && source.kind !== "template") {
    return <ValueInspector key={`${source.path} ${source.at}`} {...props} source={source} />;
  }
  const template = templateOf(picked?.uid ?? "");
  const reach = source ? reachOf(source) : template ? reachOfTemplate(template) : "The site makes this by itself";
  const entry = !source && picked?.path && routeTo(picked.path);
  return (
    <Heading {...props} name={source ? nameOf(source) : "Part of the design"} reach={reach}>
      {entry && (
        <a class="button small quiet" href={entry}>
          This page's fields
        </a>
      )}
      {picked && can("templates.write") && (
        <NodeActions picked={picked} address={props.address} onDone={() => props.onSelect(undefined)} />
      )}
    </Heading>
  );
}

function Heading(props: Props & { name: string; reach: string; children: ComponentChildren }) {
  const { picked, source, section, onSelect } = props;
  return (
    <div class="row spread site-heading">
      <div>
        <b>{props.name}</b>
        <small dir="auto">{props.reach}</small>
      </div>
      <div class="row">
        {picked?.address && (
          <Button class="small quiet" onClick={() => props.onFollow(picked.address)}>
            Follow the link
          </Button>
        )}
        {section && source?.kind !== "section" && (
          <Button class="small quiet" onClick={() => onSelect({ source: section })}>
            Edit the section
          </Button>
        )}
        {props.children}
        <IconButton icon="close" label="Clear the selection" onClick={() => onSelect(undefined)} />
      </div>
    </div>
  );
}

function ValueInspector(props: Props & { source: Source }) {
  const { source, picked, onSelect } = props;
  const draft = useSourceDraft(source);
  useHere(source.path);
  // A picture's address is what its controls change, so it is compared only at first.
  const wasInPlace = useRef(false);
  const isInPlace =
    !draft.isLoading && (isAsShown(source, draft.values) || (source.kind === "picture" && wasInPlace.current));
  wasInPlace.current = isInPlace;
  const isEditable = isInPlace && mayEdit(source);
  const item = itemAround(source);
  const isSection = source.kind === "section";
  const element = useElements().data?.find(({ id }) => id === source.text);
  // A section's own buttons are one step away, where it is plain that they are for all of it.
  const hasItem = item && (isSection || item.length !== props.section?.at.length);
  const follow = (place?: number) =>
    onSelect(
      isSection && item && place !== undefined && item.length === source.at.length
        ? { source: { ...source, at: item.with(-1, place) } }
        : undefined,
    );
  const screen =
    source.kind === "menu"
      ? mayEdit(source) && route("settings", "menu")
      : isEntry(source.path) && routeTo(source.path);
  return (
    <>
      <Heading {...props} name={(isSection && element?.name) || nameOf(source)} reach={reachOf(source)}>
        <WhoElse path={source.path} />
        {screen && (
          <a class="button small quiet" href={screen}>
            {source.kind === "menu" ? "Edit the menu" : "All fields"}
          </a>
        )}
        {isEditable && source.kind === "menu" && <RemoveLink draft={draft} source={source} onDone={follow} />}
        {isEditable && hasItem && (
          <ItemActions draft={draft} at={item} name={isSection ? "this section" : "this item"} onMoved={follow} />
        )}
        {picked && !item && source.kind !== "menu" && can("templates.write") && (
          <NodeActions picked={picked} address={props.address} onDone={follow} />
        )}
      </Heading>
      <ProblemNote
        problem={
          draft.isLoading && draft.error ? problemOf(draft.error) : (!isSection && draft.problemAt(source.at)) || ""
        }
      />
      {isEditable && source.kind === "rich" && <RichPart draft={draft} source={source} picked={picked} />}
      {isEditable && source.kind === "picture" && <PicturePart draft={draft} source={source} />}
      {isEditable && isSection && <SectionFields draft={draft} at={source.at} />}
    </>
  );
}

function RemoveLink({ draft, source, onDone }: { draft: Draft; source: Source; onDone: () => void }) {
  const at = source.at.slice(0, 2);
  const isPage = Boolean(valueAt(draft.values, [...at, "page"]));
  const remove = () =>
    ask({
      title: `Remove “${source.text}” from the menu?`,
      verb: "Remove",
      isDangerous: true,
      body: <p>The other links stay{isPage && ", and so does its page"}.</p>,
      onSubmit: () => {
        draft.set(at, undefined);
        onDone();
      },
    });
  return <IconButton icon="trash" label="Remove from the menu" onClick={remove} />;
}
