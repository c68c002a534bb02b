// In the frame: the stretches of a page that one stored value printed. The store puts a comment at each end.

export interface Run {
  /** Its place in the page's `sources`. */
  source: number;
  start: Comment;
  end: Comment;
}

export interface Caret {
  node: Node;
  offset: number;
}

export function runsOf(): Run[] {
  const comments = document.createTreeWalker(document.body, NodeFilter.SHOW_COMMENT);
  const runs: Run[] = [];
  let start: Comment | undefined;
  for (let node = comments.nextNode(); node instanceof Comment; node = comments.nextNode()) {
    if (/^sw:\d+$/.test(node.data)) start = node;
    else if (node.data === "/sw" && start) runs.push({ source: Number(start.data.slice(3)), start, end: node });
  }
  return runs;
}

export function rangeOf({ start, end }: Run) {
  const range = new Range();
  range.setStartAfter(start);
  range.setEndBefore(end);
  return range;
}

const follows = (node: Node, earlier: Node) => earlier.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;

/** The run that holds the text or the element, or else the element's own first one. */
export function runAt(element: Element, text?: Node) {
  const runs = runsOf();
  const around = (node: Node) => runs.find(({ start, end }) => follows(node, start) && follows(end, node));
  return around(text ?? element) ?? (text ? undefined : runs.find(({ start }) => start.parentNode === element));
}

/** The place in a text that is under the pointer. Beside a text there is none. */
export function caretAt({ clientX: x, clientY: y }: MouseEvent): Caret | undefined {
  const position = document.caretPositionFromPoint?.(x, y);
  if (!(position?.offsetNode instanceof Text)) return undefined;
  const range = new Range();
  range.selectNodeContents(position.offsetNode);
  const { left, right, top, bottom } = range.getBoundingClientRect();
  const isOver = x >= left && x <= right && y >= top && y <= bottom;
  return isOver ? { node: position.offsetNode, offset: position.offset } : undefined;
}
