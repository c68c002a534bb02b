"""The records that an environment keeps of its documents, with their stored keys."""

from typing import NotRequired, TypedDict, cast

from storewright.jsontext import Json
from storewright.storage.records import Record


class StoredDocument(TypedDict):
    rev: int
    values: Json
    created: float
    # An older record has none.
    updated: NotRequired[float]


class Deletion(TypedDict):
    """What is kept of a deleted document: its last revision, so that a new one never repeats a number."""

    rev: int
    # Only this document was removed, not its entry.
    entryRemains: NotRequired[bool]


class UnpublishedMark(TypedDict):
    """Says that a demo document differs from its `base`, the values last published (None for none)."""

    base: Json | None
    # The changes that made it differ, oldest first. A mark of format 1 has none.
    changes: NotRequired[list[str]]


class SlugClaim(TypedDict):
    # The entry's document that has the slug.
    path: str


def document_in(record: Record) -> StoredDocument:
    return cast(StoredDocument, record.data)


def deletion_in(record: Record) -> Deletion:
    return cast(Deletion, record.data)


def mark_in(record: Record) -> UnpublishedMark:
    return cast(UnpublishedMark, record.data)


def claim_in(record: Record) -> SlugClaim:
    return cast(SlugClaim, record.data)
