"""Elements' ids. They are kept beside the source, under `NODES`, and never in it.

A source that no node tool has edited needs nothing kept: its ids come from its content. One that another
tool has edited since is matched up with what was kept. Where that fails an id is lost, and never misused.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from typing import TypedDict
from zlib import crc32

from storewright.content.templates.nodes.parsing import Element, Parsed
from storewright.jsontext import Json

NODES = "_nodes"
_MAX_COMPARED = 2000


class KeptNodes(TypedDict):
    """What is stored under `NODES`."""

    # For each element in order: its id, the sum of its tag, and the sum of its content.
    list: list[list[int]]
    labels: dict[str, str]


def _sum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _content_sum(parsed: Parsed, element: Element) -> int:
    return _sum(parsed.source[element.start : element.end])


def with_fresh_ids(
    parsed: Parsed, known: dict[Element, int], retired: Collection[int] = ()
) -> dict[Element, int]:
    ids = {}
    taken = {*known.values(), *retired}
    # Elements with the same content are numbered, and each goes on from where the last one stopped.
    repeats: Counter[int] = Counter()
    for element in parsed.elements:
        if element in known:
            ids[element] = known[element]
            continue
        content = _content_sum(parsed, element)
        number = content
        while number in taken:
            repeats[content] += 1
            number = _sum(f"{content}:{repeats[content]}")
        ids[element] = number
        taken.add(number)
    return ids


def recovered_ids(parsed: Parsed, kept: object) -> dict[Element, int]:
    rows = kept.get("list") if isinstance(kept, dict) else None
    if not isinstance(rows, list) or not all(map(_is_kept_row, rows)):
        rows = []
    sums = [_content_sum(parsed, element) for element in parsed.elements]
    known: dict[Element, int] = {}
    for kind, a, a_end, b, b_end in _runs([row[2] for row in rows], sums):
        before = rows[a:a_end]
        now = parsed.elements[b:b_end]
        if kind == "equal" or [row[1] for row in before] == [_sum(element.tag) for element in now]:
            known |= {element: row[0] for element, row in zip(now, before, strict=True)}
    return with_fresh_ids(parsed, known, [row[0] for row in rows])


def _is_kept_row(row: object) -> bool:
    return isinstance(row, list) and len(row) == 3 and all(type(number) is int for number in row)


def _runs(old: list[int], new: list[int]) -> Sequence[tuple[str, int, int, int, int]]:
    """The runs that match and those that do not, as `get_opcodes` gives them."""
    if len(old) * len(new) <= _MAX_COMPARED**2:
        return SequenceMatcher(None, old, new).get_opcodes()
    # That can take quadratic time, so a longer source is matched a piece at a time.
    runs = []
    for start in range(0, min(len(old), len(new)), _MAX_COMPARED):
        end = start + _MAX_COMPARED
        for kind, a, a_end, b, b_end in _runs(old[start:end], new[start:end]):
            runs.append((kind, start + a, start + a_end, start + b, start + b_end))
    return runs


def to_keep(parsed: Parsed, ids: dict[Element, int]) -> list[list[int]]:
    return [[number, _sum(element.tag), _content_sum(parsed, element)] for element, number in ids.items()]


def without_node_ids(values: Json) -> Json:
    """Removes the node ids, which sit at the top of a template and in a rich-text field's own value."""
    bare = _without_nodes(values)
    for key, value in bare.items():
        if isinstance(value, dict) and NODES in value:
            bare[key] = _without_nodes(value)
    return bare


def _without_nodes(values: Json) -> Json:
    return {key: value for key, value in values.items() if key != NODES}
