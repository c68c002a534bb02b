// Brings an editor to a text that was changed elsewhere, in small steps, so that the caret and Undo keep their places.

import { ChangeSet, type TokenEncoder } from "@tiptap/pm/changeset";
import type { Node } from "@tiptap/pm/model";
import { type EditorState, TextSelection, type Transaction } from "@tiptap/pm/state";
import { ReplaceStep, StepMap } from "@tiptap/pm/transform";

const TOKENS: TokenEncoder<string> = {
  encodeCharacter: (character) => String(character),
  encodeNodeStart: (node) => `<${node.type.name}`,
  encodeNodeEnd: (node) => `>${node.type.name}`,
  compareTokens: (one, other) => one === other,
};

/** With the words alike, what is left is formatting. */
function copyFormatting(transaction: Transaction, wanted: Node) {
  wanted.descendants((node, at) => {
    const found = transaction.doc.nodeAt(at);
    if (!found || (!node.isText && found.eq(node))) return false;
    if (node.isText) {
      transaction.removeMark(at, at + node.nodeSize);
      for (const mark of node.marks) transaction.addMark(at, at + node.nodeSize, mark);
    } else if (found.type === node.type && !found.sameMarkup(node))
      transaction.setNodeMarkup(at, undefined, node.attrs, node.marks);
    return true;
  });
}

export function following(state: EditorState, wanted: Node): Transaction {
  const { doc, selection, tr: transaction } = state;
  const everything = new StepMap([0, doc.content.size, wanted.content.size]);
  const { changes } = ChangeSet.create(doc, undefined, TOKENS).addSteps(wanted, [everything], null);
  const isAlike = changes
    .toReversed()
    .every(({ fromA, toA, fromB, toB }) => fits(transaction, new ReplaceStep(fromA, toA, wanted.slice(fromB, toB))));
  if (isAlike) copyFormatting(transaction, wanted);
  if (!transaction.doc.eq(wanted)) transaction.replaceWith(0, transaction.doc.content.size, wanted.content);
  if (selection instanceof TextSelection) {
    const moved = new StepMap(changes.flatMap(({ fromA, toA, fromB, toB }) => [fromA, toA - fromA, toB - fromB]));
    const place = (at: number) => transaction.doc.resolve(Math.min(moved.map(at, -1), wanted.content.size));
    transaction.setSelection(TextSelection.between(place(selection.anchor), place(selection.head)));
  }
  return transaction.setStoredMarks(state.storedMarks).setMeta("addToHistory", false).setMeta("preventUpdate", true);
}

function fits(transaction: Transaction, step: ReplaceStep) {
  try {
    return !transaction.maybeStep(step).failed;
  } catch {
    // A step that would leave a node with content that it cannot have throws, and does not just fail.
    return false;
  }
}
