"""The size of a commit as Firestore counts it: documents, and every index entry added or removed.

The sums follow Google's "Storage size calculations". SQLite keeps the same limits, so that a store can move.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from storewright.errors import ApiError
from storewright.storage.layout import PART_BYTES, document_id, field_name
from storewright.storage.records import Key, Put, TooLarge, Write

# Firestore takes 10 MiB. The rest is for the request's own overhead.
MAX_COMMIT_BYTES = 9 * 2**20
_MAX_DOCUMENT_BYTES = 2**20
_MAX_INDEX_ENTRIES = 40_000
_MAX_INDEX_BYTES = 8 * 2**20
_MAX_ID_BYTES = 1500
# An index entry holds no more of a value than this.
_INDEXED_BYTES = 1500
_NAME_OVERHEAD = 16
_OVERHEAD = 32
# A document's other fields (format, stamp, parts, expires), and the names of all of them.
_OWN_FIELDS = 160
# Each index field has an ascending and a descending index.
_DIRECTIONS = 2


class Footprint(NamedTuple):
    """What one version of a record takes up. Its `fields` go by their names in Firestore."""

    text_bytes: int
    fields: Mapping[str, str]
    terms: Collection[str]

    @classmethod
    def of(cls, put: Put) -> "Footprint":
        fields = {field_name(name): value for name, value in put.fields.items()}
        return cls(len(put.encoded), fields, put.terms)


NOTHING = Footprint(0, {}, ())


def check_commit(writes: Iterable[tuple[Write, Footprint]]) -> None:
    """Refuses what Firestore would. Each write comes with the footprint of the record that it replaces."""
    total = sum(_checked_size(write, old) for write, old in writes)
    if total > MAX_COMMIT_BYTES:
        raise TooLarge(
            "With its other locales, its undo record and its index entries, this write is "
            f"{total / 2**20:.1f} MiB, over the limit of 9 MiB. Nothing of it was saved. Send less at a time."
        )


def _checked_size(write: Write, old: Footprint) -> int:
    key = write.key
    new = Footprint.of(write) if isinstance(write, Put) else NOTHING
    scope_id = _size(document_id(key.shelf.scope))
    record_id = _size(document_id(key.id))
    if write.over is None and max(scope_id, record_id) - 1 > _MAX_ID_BYTES:
        raise ApiError("invalid", f'The name "{key.id[:60]}…" is too long to store. Choose a shorter one.')
    parent = len("shelves") + 1 + scope_id + _NAME_OVERHEAD
    name = parent + len(key.shelf.kind) + 1 + record_id
    shell = name + record_id + _OWN_FIELDS + _OVERHEAD
    stored = max(_stored_bytes(shell, old), _stored_bytes(shell, new))
    if not (old.fields or old.terms or new.fields or new.terms):
        return stored

    entry = name + parent + _OVERHEAD
    terms = set(new.terms)
    if _DIRECTIONS * len(new.fields) + len(terms) > _MAX_INDEX_ENTRIES:
        raise _over_limit(key, "40,000 index entries")
    if (indexed := _index_bytes(entry, new.fields.items(), terms)) > _MAX_INDEX_BYTES:
        raise _over_limit(key, "8 MiB of index entries")
    if _stored_bytes(shell, new._replace(text_bytes=min(new.text_bytes, PART_BYTES))) > _MAX_DOCUMENT_BYTES:
        raise _over_limit(key, "1 MiB with its index fields")
    if old is NOTHING:
        return stored + indexed
    return stored + _index_bytes(entry, new.fields.items() ^ old.fields.items(), terms ^ set(old.terms))


def _stored_bytes(shell: int, footprint: Footprint) -> int:
    """The document and its parts, each of which has a name and fields of its own, its `shell`."""
    text_bytes, fields, terms = footprint
    listed = _total([*fields, *fields.values(), *terms]) if fields or terms else 0
    return shell * (1 + text_bytes // PART_BYTES) + text_bytes + listed


def _index_bytes(entry: int, fields: Collection[tuple[str, str]], terms: Collection[str]) -> int:
    """The size of these index entries. Each takes `entry` bytes before its field's name and its value."""
    ordered = sum(len(name) + min(len(value.encode()) + 1, _INDEXED_BYTES) for name, value in fields)
    ordered += len(fields) * (entry + len("ix.") + 1)
    return _DIRECTIONS * ordered + len(terms) * (entry + len("terms") + 1) + _total(terms)


def _size(text: str) -> int:
    return len(text.encode()) + 1


def _total(texts: Collection[str]) -> int:
    return len("".join(texts).encode()) + len(texts)


def _over_limit(key: Key, limit: str) -> TooLarge:
    return TooLarge(f'"{key.id[:200]}" would take more than {limit}. Nothing was saved. Make it smaller.')
