"""The journal's records: a change's header, and a document's revision, with their keys and indexes."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict, cast

from storewright.content.documents.paths import DocPath, Env
from storewright.content.fields.selection import sort_key
from storewright.core.gist_fields import SPOKEN_FOR, gist_fields
from storewright.core.space import Space
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import Key, Put, Query, Record, Shelf, Write


class UndoNote(TypedDict):
    """What one undo did to a change. It counts only while that undo is not itself undone."""

    by: str
    at: float
    # Nothing was left in place.
    whole: bool
    # How many revisions the undone change had then. It may have grown since.
    revisions: int


class Carrying(TypedDict):
    """A change of schema that has rewritten entries or templates, and is published with them."""

    schema: str
    # The top-level keys that it changed, by their old names and their new.
    keys: list[str]


class ChangeHeader(TypedDict):
    """The stored record that lists a change set. Its id is the set's."""

    env: Env
    subject: str
    via: str
    # When its first commit was made.
    at: float
    # The change that it began by undoing.
    undoes: NotRequired[str]
    # Every change that it has undone, each of which has an `UndoNote`. A header of format 1 has none.
    undid: NotRequired[list[str]]
    undos: NotRequired[list[UndoNote]]
    # Its maker's words. Without them, `core.history.titles` says what it did.
    title: NotRequired[str]
    # The change whose title follows `title`.
    quotes: NotRequired[str]
    carries: NotRequired[list[Carrying]]


class RevisionFacts(TypedDict):
    """One version of a document, without its values."""

    path: str
    rev: int
    changeId: str
    published: bool
    # The time of its commit. An older revision has none.
    at: NotRequired[float]
    # It deleted only this document, not its entry.
    entryRemains: NotRequired[bool]
    # Its values are gone for good, and it reads as a deletion.
    purged: NotRequired[bool]
    # It was a permanent file before it was purged, so its address stays taken.
    wasPermanent: NotRequired[bool]
    # What its span did, for reviews. The span's later revisions name its `first` instead.
    gist: NotRequired[str]
    first: NotRequired[int]
    # It was written straight to the live site, so a later publish may conflict with it.
    direct: NotRequired[bool]


class Revision(RevisionFacts):
    # None where the document was deleted.
    values: Json | None


class StoredRevision(RevisionFacts):
    """A revision's record. It has its `values`, or else the keys of a `Packed`."""

    values: NotRequired[Json | None]
    packed: NotRequired[str]
    base: NotRequired[int]


def header_in(record: Record) -> ChangeHeader:
    return cast(ChangeHeader, record.data)


def revision_in(record: Record) -> RevisionFacts:
    return cast(RevisionFacts, record.data)


def stored_revision_in(record: Record) -> StoredRevision:
    return cast(StoredRevision, record.data)


def change_fields(header: Json) -> dict[str, str]:
    """The index fields of a `ChangeHeader`, which may come from a backup."""
    at = str(sort_key(header["at"]))
    fields = {"at": at}
    # Without `maker`, a header is found and brought up to date by `core.history.earlier_formats`.
    if "undoes" not in header or "undid" in header:
        for subject, via in (
            (header["subject"], None),
            (None, header["via"]),
            (header["subject"], header["via"]),
        ):
            name, prefix = maker_field(subject, via)
            fields[name] = prefix + at
    if header["env"] == "prod":
        fields["edition"] = at
    if header.get("undos"):
        fields["undone"] = at
    return fields


def maker_field(subject: str | None, via: str | None) -> tuple[str, str]:
    """The index field that has this person's or this way's changes in order of time, and their prefix."""
    if subject is None and via is None:
        return "at", ""
    name = "via" if subject is None else "subject" if via is None else "maker"
    return name, f"{digest(subject, via)[:16]}\t"


def header_put(key: Key, header: ChangeHeader, over: Record | None) -> Put:
    data = dict(header)
    return Put(key, data, over, change_fields(data))


def revision_fields(revision: Json) -> dict[str, str]:
    """The index fields of a `StoredRevision`, which may come from a backup."""
    fields = {"change": revision["changeId"]}
    if "at" in revision:
        fields["at"] = str(sort_key(revision["at"]))
    if gist := SPOKEN_FOR if "first" in revision else revision.get("gist"):
        fields |= gist_fields(gist, f"{revision['changeId']}\t")
    if revision.get("direct"):
        fields["direct"] = "yes"
    if is_loose(revision):
        fields["loose"] = "yes"
    elif blob := blob_named_by(revision):
        fields["blob"] = blob
    return fields


def revision_put(key: Key, revision: Mapping[str, object], over: Record | None = None) -> Put:
    data = dict(revision)
    return Put(key, data, over, revision_fields(data))


def timed(writes: Sequence[Write], at: float) -> list[Write]:
    """A commit's writes, with this time on each of its new revisions."""
    return [
        revision_put(write.key, write.data | {"at": at})
        if isinstance(write, Put) and write.key.shelf.kind == "journal" and write.over is None
        else write
        for write in writes
    ]


def is_loose(revision: Json) -> bool:
    """Whether it has yet to be compressed. A file's is small, and stays whole to say which blob it names."""
    has_values = revision.get("values") is not None
    return has_values and revision["rev"] > 1 and not revision["path"].startswith("files/")


def blob_named_by(revision: Json) -> str | None:
    values = revision.get("values") if revision["path"].startswith("files/") else None
    return values.get("blob") if values else None


def loose_revisions(space: Space) -> Query:
    return Query(space.shelf("journal"), "loose")


def revisions_since(space: Space, moment: float) -> Query:
    """Those of this time or later, in order of time. It finds no revision of format 1."""
    return Query(space.shelf("journal"), "at", low=str(sort_key(moment)))


def direct_revisions(prod: Space) -> Query:
    """It finds no revision of format 1."""
    return Query(prod.shelf("journal"), "direct")


def revisions_naming(space: Space, blob: str) -> Query:
    """It finds no revision of format 1."""
    return Query(space.shelf("journal"), "blob", blob, blob, limit=1)


def change_shelf(store_id: str) -> Shelf:
    return Shelf("changes", store_id)


def revision_key(space: Space, path: DocPath, rev: int) -> Key:
    return space.shelf("journal").key(f"{path}\t{rev:010d}")


def revisions_of(space: Space, change_id: str) -> Query:
    return Query(space.shelf("journal"), "change", change_id, change_id)
