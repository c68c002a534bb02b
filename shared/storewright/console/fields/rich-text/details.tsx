// What can be done with the link, picture, embed or table at the caret. It stands below the text, so that none moves.

import type { Editor } from "@tiptap/core";
import { Button } from "../../ui/button";
import { MoreMenu } from "../../ui/more-menu";
import { counted } from "../../ui/words";
import { captionTable, describePicture, editEmbed, editLink, linkAt, selected } from "./dialogs";
import { picturesIn } from "./pictures";
import { keptOf } from "./schema";
import { type Command, perform } from "./toolbar";

const TABLE_COMMANDS: Record<string, Command> = {
  "Add a row above": (chain) => chain.addRowBefore(),
  "Add a column before": (chain) => chain.addColumnBefore(),
  "Remove this row": (chain) => chain.deleteRow(),
  "Remove this column": (chain) => chain.deleteColumn(),
  "Heading row on or off": (chain) => chain.toggleHeaderRow(),
  "Merge or split cells": (chain) => chain.mergeOrSplit(),
  "Remove the table": (chain) => chain.deleteTable(),
};

export function Details({ editor }: { editor: Editor }) {
  const action = (label: string, onClick: () => unknown) => (
    <Button key={label} class="quiet small" onClick={onClick}>
      {label}
    </Button>
  );
  const command = (label: string, run: Command) => action(label, () => perform(editor, run));
  const picture = selected(editor, "picture");
  const link = linkAt(editor);
  const undescribed = picturesIn(editor.state.doc).filter(({ node }) => keptOf(node).alt === undefined);
  const describeNext = () => {
    editor.commands.setNodeSelection(undescribed[0]?.at ?? 0);
    editor.commands.scrollIntoView();
    return describePicture(editor);
  };
  return (
    <div class="rich-details">
      {picture ? (
        <div class="row">
          <small class="clipped">{keptOf(picture).alt || "No alt text"}</small>
          {action("Alt text", () => describePicture(editor))}
          {command("Remove picture", (chain) => chain.deleteSelection())}
        </div>
      ) : (
        undescribed.length > 0 && (
          <div class="row">
            <small>{counted(undescribed.length, "picture has", "pictures have")} no alt text.</small>
            {action("Add alt text", describeNext)}
          </div>
        )
      )}
      {link && (
        <div class="row">
          <small class="clipped">{link.href}</small>
          {action("Edit link", () => editLink(editor))}
          {command("Remove link", (chain) => chain.extendMarkRange("link").unsetMark("link"))}
        </div>
      )}
      {selected(editor, "embed") && (
        <div class="row">
          {action("Edit embed", () => editEmbed(editor))}
          {command("Remove embed", (chain) => chain.deleteSelection())}
        </div>
      )}
      {editor.isActive("table") && (
        <div class="row">
          {command("Add a row", (chain) => chain.addRowAfter())}
          {command("Add a column", (chain) => chain.addColumnAfter())}
          <MoreMenu label="More for this table">
            {action("Caption", () => captionTable(editor))}
            {Object.entries(TABLE_COMMANDS).map(([label, run]) => command(label, run))}
          </MoreMenu>
        </div>
      )}
    </div>
  );
}
