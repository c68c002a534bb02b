"""Finds the words that a template shows by itself, between its tags and its markers."""

import re
from collections.abc import Iterator

from storewright.content.templates.nodes.parsing import PRINTED, Element, Parsed

# Their content is not markup, or is not shown as the page's text.
_SKIPPED = frozenset(
    ["head", "title", "script", "style", "textarea", "select", "option", "svg", "math", "noscript", "iframe"]
)
_NOT_TEXT = re.compile(r"<!--.*?(?:-->|\Z)|<[!/?a-zA-Z][^>]*+>?", re.DOTALL)
_RUN = re.compile(rf"[^\s{PRINTED}](?:[^{PRINTED}]*[^\s{PRINTED}])?")
_WORD = re.compile(r"(?<![&#\w])\w")


def own_words(parsed: Parsed) -> list[tuple[int, int]]:
    """Where each run of them starts and ends, in order."""
    characters = list(parsed.source)
    for marker in parsed.markers:
        characters[marker.start : marker.end] = PRINTED * (marker.end - marker.start)
    masked = "".join(characters)
    spans = []
    for start, end in _between_children(parsed.root):
        text = _NOT_TEXT.sub(lambda found: PRINTED * len(found[0]), masked[start:end])
        # Next to a backslash, a comment would change what is escaped.
        runs = (run for run in _RUN.finditer(text) if _WORD.search(run[0]) and "\\" not in run[0])
        spans += [(start + run.start(), start + run.end()) for run in runs]
    return spans


def _between_children(element: Element) -> Iterator[tuple[int, int]]:
    if element.tag in _SKIPPED:
        return
    position = element.inner_start
    for child in element.children:
        yield position, child.start
        yield from _between_children(child)
        position = child.end
    yield position, element.inner_end
