"""Differences between a document's versions, cut to a size that a person or a model can read."""

from collections.abc import Iterable, Sequence
from itertools import islice
from os.path import commonprefix
from typing import Any

from storewright.api.contracts.history import ChangedDocument, DocumentAction, KeyDifference
from storewright.content.documents.diff import Difference, differences
from storewright.content.documents.keys import MISSING
from storewright.content.documents.paths import DocPath
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.jsontext import Json, encode

_KEYS_SHOWN = 30
_VALUE_CHARACTERS = 200


def action_of(before: Json | None, after: Json | None) -> DocumentAction:
    if before is None:
        return "created"
    return "deleted" if after is None else "updated"


def changed_document(
    path: DocPath, steps: Sequence[tuple[Json | None, Json | None]], *, with_diff: bool
) -> ChangedDocument:
    """What these steps did to a document. Each step is a before and an after."""
    first_before, _ = steps[0]
    _, last_after = steps[-1]
    document = ChangedDocument(path=str(path), action=action_of(first_before, last_after))
    if with_diff:
        diff = (found for before, after in steps for found in _differences(before, after))
        document["diff"] = [_shown(difference) for difference in islice(diff, _KEYS_SHOWN)]
        if more := sum(1 for _ in diff):
            document["moreKeys"] = more
    return document


def top_keys(before: Json | None, after: Json | None) -> list[str]:
    keys = dict.fromkeys(found.key.partition(".")[0][:60] for found in _differences(before, after))
    return list(keys)[:_KEYS_SHOWN]


def _differences(before: Json | None, after: Json | None) -> Iterable[Difference]:
    return differences(without_node_ids(before or {}), without_node_ids(after or {}))


def _shown(difference: Difference) -> KeyDifference:
    start = 0
    if isinstance(difference.before, str) and isinstance(difference.after, str):
        shared = commonprefix([difference.before, difference.after])  # noqa: RUF071 (texts, not paths)
        start = max(0, len(shared) - _VALUE_CHARACTERS // 4)
    shown = KeyDifference(key=difference.key[:_VALUE_CHARACTERS])
    if difference.before is not MISSING:
        shown["before"] = _clamped(difference.before, start)
    if difference.after is not MISSING:
        shown["after"] = _clamped(difference.after, start)
    return shown


def _clamped(value: Any, start: int) -> Any:
    """A long value as an excerpt, from just before its first difference."""
    text = value if isinstance(value, str) else encode(value).decode()
    if len(text) <= _VALUE_CHARACTERS:
        return value
    end = start + _VALUE_CHARACTERS
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
