"""Differences between a document's versions, cut to a size that a person or a model can read."""

from collections.abc import Iterable
from itertools import islice
from os.path import commonprefix
from typing import Any

from storewright.content.documents.diff import Difference, differences
from storewright.content.documents.keys import MISSING
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.jsontext import Json, encode

_KEYS_SHOWN = 30
_VALUE_CHARACTERS = 200


def shown_diff(steps: Iterable[tuple[Json | None, Json | None]]) -> Json:
    """Each step is a before and an after."""
    diff = (found for before, after in steps for found in _differences(before, after))
    shown: Json = {"diff": [_shown(difference) for difference in islice(diff, _KEYS_SHOWN)]}
    more = sum(1 for _ in diff)
    return shown | ({"moreKeys": more} if more else {})


def top_keys(before: Json | None, after: Json | None) -> list[str]:
    keys = dict.fromkeys(found.key.partition(".")[0][:60] for found in _differences(before, after))
    return list(keys)[:_KEYS_SHOWN]


def _differences(before: Json | None, after: Json | None) -> Iterable[Difference]:
    return differences(without_node_ids(before or {}), without_node_ids(after or {}))


def _shown(difference: Difference) -> Json:
    sides = {"before": difference.before, "after": difference.after}
    start = 0
    if all(isinstance(side, str) for side in sides.values()):
        start = max(0, len(commonprefix(list(sides.values()))) - _VALUE_CHARACTERS // 4)  # noqa: RUF071
    shown = {name: _clamped(side, start) for name, side in sides.items() if side is not MISSING}
    return {"key": difference.key[:_VALUE_CHARACTERS], **shown}


def _clamped(value: Any, start: int) -> Any:
    """A long value as an excerpt, from just before its first difference."""
    text = value if isinstance(value, str) else encode(value).decode()
    if len(text) <= _VALUE_CHARACTERS:
        return value
    end = start + _VALUE_CHARACTERS
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
