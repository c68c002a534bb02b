"""How a write changes a document. No function here alters its arguments."""

from collections.abc import Iterable
from typing import Any

from storewright.content.documents.keys import MISSING, list_index, value_at
from storewright.content.documents.levels import levels
from storewright.content.documents.limits import MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_READ_BYTES
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of

# A key's part takes at least five bytes of a document: "":{}
_MAX_KEY_PARTS = MAX_DOCUMENT_BYTES // 5

_Where = tuple[str, ...]


class Merge:
    """Applies patches, and notes in `shrunk` each list or long text that it made shorter."""

    def __init__(self) -> None:
        self.shrunk: list[str] = []
        # The lists and objects made for the current patch, by identity. Only these are changed in place.
        self._copies: dict[int, Any] = {}
        self._created = 0
        self._has_inner_dots = False

    def apply(self, values: Json, patch: Json) -> Json:
        self._copies.clear()
        self._has_inner_dots = _has_dots([*patch.values()])
        for key, incoming in patch.items():
            if not _is_hollow(incoming):
                values = self._set(values, _segments(key), incoming, ())
        return values

    def _set(self, current: Any, segments: list[str], incoming: Any, where: _Where) -> Any:
        if len(where) > MAX_DEPTH:
            raise _too_deep(".".join(where))
        if not segments:
            return self._replace(current, incoming, where)
        head, *rest = segments
        here = (*where, head)
        index = list_index(head)
        if current in (MISSING, None):
            current = self._create([] if index is not None else {})
        if isinstance(current, list):
            if index is None or index > len(current):
                raise ApiError(
                    "invalid",
                    f'"{".".join(where)}" is a list of {len(current)}, and has no "{head}". '
                    f"Items count from 0, and index {len(current)} appends.",
                )
            items = self._own(current)
            item = self._set(value_at(items, [head]), rest, incoming, here)
            if index == len(items):
                items.append(item)
            else:
                items[index] = item
            return items
        if not isinstance(current, dict):
            raise ApiError(
                "invalid", f'"{".".join(where)}" is not an object, so it has no "{head}". Write it whole.'
            )
        members = self._own(current)
        members[head] = self._set(members.get(head, MISSING), rest, incoming, here)
        return members

    def _replace(self, current: Any, incoming: Any, where: _Where) -> Any:
        if isinstance(incoming, dict) and not incoming:
            return {} if current is MISSING else current
        self._note_loss(current, incoming, where)
        if isinstance(incoming, dict) and isinstance(current, dict):
            return self._merged(self._own(current), incoming, where)
        return self._expanded(incoming, where)

    def _merged(self, members: Json, incoming: Json, where: _Where) -> Json:
        for key, item in incoming.items():
            head, *rest = _segments(key)
            members[head] = self._set(members.get(head, MISSING), rest, item, (*where, head))
        return members

    def _expanded(self, incoming: Any, where: _Where) -> Any:
        """A new value, with its dotted keys made into objects."""
        if not self._has_inner_dots:
            return incoming
        if isinstance(incoming, dict):
            return self._merged({}, incoming, where)
        if not isinstance(incoming, list) or not incoming:
            return incoming
        return [
            self._expanded(item, (*where, str(index))) if isinstance(item, dict | list) else item
            for index, item in enumerate(incoming)
        ]

    def _own(self, container: Any) -> Any:
        """A copy that may be changed, made once however many of a patch's keys lead through it."""
        if id(container) not in self._copies:
            container = container.copy()
            self._copies[id(container)] = container
        return container

    def _create(self, empty: Any) -> Any:
        """Counts a new container: a dotted key makes 200 bytes of memory out of every two sent."""
        self._created += 1
        if self._created > _MAX_KEY_PARTS:
            raise ApiError(
                "too_large", f"These keys would make a document of over {MAX_DOCUMENT_BYTES // 1024} KiB."
            )
        return empty

    def _note_loss(self, current: Any, incoming: Any, where: _Where) -> None:
        if isinstance(current, list):
            kept = len(incoming) if isinstance(incoming, list) else 0
            if kept < len(current):
                self.shrunk.append(f'"{".".join(where)}" from {len(current)} items to {kept}')
        elif isinstance(current, str) and isinstance(incoming, str):
            # A text that no single read returns whole may have been seen only in part.
            is_loss = len(incoming) < len(current) and size_of(current) > MAX_READ_BYTES
            if is_loss:
                self.shrunk.append(f'"{".".join(where)}" from {len(current)} characters to {len(incoming)}')


def without_keys(values: Json, keys: Iterable[str]) -> Json:
    """Removes dotted keys. Indexes refer to the lists as they were before any was removed."""
    pruned: Json = _prune(values, [".".join(_segments(key)) for key in keys])
    return pruned


def _prune(value: Any, keys: list[str]) -> Any:
    if not keys or not isinstance(value, dict | list):
        return value
    below: dict[str, list[str]] = {}
    for key in keys:
        head, _, rest = key.partition(".")
        below.setdefault(head, []).append(rest)
    members = value.items() if isinstance(value, dict) else ((str(n), item) for n, item in enumerate(value))
    kept = {key: _prune(item, below.get(key, [])) for key, item in members if "" not in below.get(key, [])}
    return kept if isinstance(value, dict) else list(kept.values())


def _has_dots(value: Any) -> bool:
    """Whether any key inside is dotted. An empty key counts, so that it is found and refused."""
    keys = {key for level in levels(value) for members in level.of(dict) for key in members}
    return "" in keys or "." in "".join(keys)


def _is_hollow(value: Any) -> bool:
    return isinstance(value, dict) and all(map(_is_hollow, value.values()))


def _segments(key: str) -> list[str]:
    segments = key.split(".")
    if not all(segments):
        raise ApiError(
            "invalid", f'The key "{key}" is empty or has an empty part. Dots separate nested keys.'
        )
    if len(segments) > MAX_DEPTH:
        raise _too_deep(key)
    return segments


def _too_deep(key: str) -> ApiError:
    return ApiError("too_large", f'The key "{key[:80]}…" is nested more than {MAX_DEPTH} levels deep.')
