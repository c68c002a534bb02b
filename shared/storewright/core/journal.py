"""The journal: every revision of every document, tagged with the change set that made it.

A revision is saved whole, and compressed later (`core.forgetting`). Only `read_revisions` gives its values.
"""

import json
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import field, replace
from typing import TYPE_CHECKING, NotRequired, TypedDict, cast

from storewright.api.rights import Caller
from storewright.content.comparison.titles import as_title
from storewright.content.documents.paths import DocPath, Env
from storewright.content.documents.readings import Readings
from storewright.content.fields.selection import sort_key
from storewright.core.gist_fields import SPOKEN_FOR, gist_fields
from storewright.core.packing import unpack
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import digest, new_id
from storewright.jsontext import Json, encode
from storewright.storage.records import DocumentStore, Key, Put, Query, Record, Shelf, Write, get, scan

# The site reads revisions, and starts without pydantic.
if TYPE_CHECKING:
    from storewright.api.contracts.route import WriteBody
    from storewright.api.gate import Gate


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


@frozen
class ChangeSet:
    id: str
    space: Space
    caller: Caller
    via: str
    # Set while publishing, or undoing a publish: those move demo's base along with prod.
    publishes: bool = False
    undoes: str | None = None
    # It puts its whole space back to an earlier state.
    restores: bool = False
    # What its writer has read, and so may write over.
    read: Readings = field(default_factory=dict)
    # Off for a writer that has just read for itself all that it writes over.
    checks_reads: bool = True
    # The change sets that the same writer made before this one.
    earlier: tuple[str, ...] = ()
    gate: "Gate | None" = None
    # The job that it is written by, which may hold the head.
    job: str | None = None
    # Fixed words, such as "Restored to just after", and the id of a change whose title follows them.
    # Never copy another title or a document's words here: a purge would not find them.
    title: str | None = None
    quotes: str | None = None
    is_titled_by_maker: bool = True
    carries: tuple[Carrying, ...] = ()

    @classmethod
    def of(cls, caller: Caller, body: "WriteBody", env: Env | None = None) -> "ChangeSet":
        """The request's change set. A set has one environment, so its id is extended for the other's."""
        change_id = body.change_id or new_id("chg")
        env = env or body.env
        if env != body.env:
            change_id = f"{change_id[:90]}-{env}"
        return cls(
            change_id,
            Space(body.store_id, env),
            caller,
            body.via,
            read=body.read,
            earlier=tuple(body.earlier_changes),
            gate=body.gate,
            title=as_title(body.change_title or ""),
        )

    def titled(self, words: str, quoting: str | None = None) -> "ChangeSet":
        """With this title, unless its maker gave one. `quoting` is a change whose title follows the words."""
        return (
            self
            if self._shown_title
            else replace(self, title=words, quotes=quoting, is_titled_by_maker=False)
        )

    @property
    def _shown_title(self) -> str | None:
        # What a person asked of a turn is the title of its edits, and not of the publish that follows them.
        return None if self.publishes and self.via == "agent" and self.is_titled_by_maker else self.title

    @property
    def goes_back(self) -> bool:
        return self.restores or self.undoes is not None

    @property
    def key(self) -> Key:
        return change_shelf(self.space.store_id).key(self.id)

    def opening(self, existing: Record | None) -> list[Put]:
        """The record that lists this set, unless an earlier commit has written all that it says."""
        if existing:
            header = header_in(existing).copy()
            if header["env"] != self.space.env or header["subject"] != self.caller.subject:
                raise ApiError(
                    "invalid",
                    f'The change id "{self.id}" belongs to another person or environment. Use a new one.',
                )
        else:
            header = ChangeHeader(
                env=self.space.env, subject=self.caller.subject, via=self.via, at=time.time()
            )
            if self.undoes:
                header["undoes"] = self.undoes
        if self.undoes and self.undoes not in header.get("undid", []):
            header["undid"] = [*header.get("undid", []), self.undoes]
        for carrying in self.carries:
            if carrying not in header.get("carries", []):
                header["carries"] = [*header.get("carries", []), carrying]
        # A purge leaves an empty title, which a later commit must not fill again.
        if self._shown_title and "title" not in header:
            header["title"] = self._shown_title
            if self.quotes:
                header["quotes"] = self.quotes
        return [] if existing and existing.data == header else [header_put(self.key, header, existing)]

    def revision(
        self,
        path: DocPath,
        rev: int,
        values: Json | None,
        gist: str | None = None,
        first: int | None = None,
        entry_remains: bool = False,
    ) -> Put:
        revision = Revision(
            path=str(path), rev=rev, values=values, changeId=self.id, published=self.publishes, at=time.time()
        )
        if gist:
            revision["gist"] = gist
        if first:
            revision["first"] = first
        if entry_remains:
            revision["entryRemains"] = True
        if self.space.env == "prod" and not self.publishes:
            revision["direct"] = True
        return revision_put(revision_key(self.space, path, rev), revision)


@frozen
class Span:
    """What an unbroken run of one set's revisions did to a document. None is no document."""

    before: Json | None
    after: Json | None
    published: bool
    is_purged: bool = False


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


async def read_revisions(view: View, wanted: Sequence[tuple[DocPath, int]]) -> list[Revision | None]:
    """These revisions, in at most two round trips. None where there is no such revision."""
    records = await view.fetch(revision_key(view.space, path, rev) for path, rev in wanted)
    base_keys = {
        record.key: revision_key(view.space, path, record.data["base"])
        for (path, _), record in zip(wanted, records, strict=True)
        if record and "base" in record.data
    }
    distinct = list(dict.fromkeys(base_keys.values()))
    base_texts = {base.key: _text_of(base) for base in await view.fetch(distinct) if base}
    return [
        _whole(record, base_texts[base_keys[record.key]] if record.key in base_keys else b"")
        if record
        else None
        for record in records
    ]


def _text_of(base: Record) -> bytes | None:
    """None if it has just been purged."""
    if "packed" in base.data:
        return unpack(base.data["packed"])
    # It was fetched before it was compressed.
    return None if base.data["values"] is None else encode(base.data["values"])


def _whole(record: Record, base_text: bytes | None) -> Revision:
    if "packed" not in record.data:
        return cast(Revision, record.data)
    revision = stored_revision_in(record).copy()
    packed = revision.pop("packed")
    revision.pop("base", None)
    revision["values"] = None if base_text is None else json.loads(unpack(packed, base_text))
    return cast(Revision, revision)


async def find_revision(view: View, path: DocPath, rev: int) -> Revision | None:
    return (await read_revisions(view, [(path, rev)]))[0]


async def values_at(view: View, path: DocPath, rev: int) -> Json:
    revision = await find_revision(view, path, rev)
    if revision and "purged" in revision:
        raise ApiError("not_found", f"Version {rev} of {path} has been purged, and cannot be brought back.")
    if revision is None or revision["values"] is None:
        raise ApiError("not_found", f"{path} has no version {rev}.")
    return revision["values"]


async def recent_revisions(
    view: View, path: DocPath, limit: int, at_once: int = 1
) -> AsyncIterator[Revision]:
    """The document's last revisions, newest first, read `at_once` at a time as they are asked for."""
    newest = await view.latest_rev(path)
    numbers = range(newest, max(0, newest - limit), -1)
    for start in range(0, len(numbers), at_once):
        wanted = [(path, rev) for rev in numbers[start : start + at_once]]
        for revision in filter(None, await read_revisions(view, wanted)):
            yield revision


async def find_header(view: View, change_id: str) -> ChangeHeader | None:
    record = await view.record(change_shelf(view.space.store_id).key(change_id))
    return header_in(record) if record else None


async def start_of(view: View, change_id: str) -> float:
    """When a change began. A store's creation is no listed change, and comes before everything."""
    header = await find_header(view, change_id)
    return header["at"] if header else 0


async def time_of(view: View, revision: RevisionFacts) -> float:
    """When a revision was saved or, for one with no time of its own, when its change began."""
    return revision.get("at") or await start_of(view, revision["changeId"])


def revisions_of(space: Space, change_id: str) -> Query:
    return Query(space.shelf("journal"), "change", change_id, change_id)


async def find_change(documents: DocumentStore, store_id: str, change_id: str) -> Record:
    header = await get(documents, change_shelf(store_id).key(change_id))
    if header is None:
        raise ApiError(
            "not_found", f'There is no change "{change_id}" in this store. listChanges shows them.'
        )
    return header


async def revisions_by_path(
    documents: DocumentStore, space: Space, change_id: str
) -> dict[DocPath, list[int]]:
    revisions: dict[DocPath, list[int]] = defaultdict(list)
    async for record in scan(documents, revisions_of(space, change_id)):
        revision = revision_in(record)
        revisions[DocPath.stored(revision["path"])].append(revision["rev"])
    return revisions


async def spans_of(view: View, path: DocPath, revisions: list[int]) -> list[Span]:
    """The spans of these revisions, oldest first. Someone else's revision in between starts a new one."""
    ours = set(revisions)
    befores = [rev - 1 for rev in revisions if rev - 1 not in ours]
    afters = [rev for rev in revisions if rev + 1 not in ours]
    found = await read_revisions(view, [(path, rev) for rev in befores + afters])
    return [
        Span(before["values"] if before else None, after["values"], after["published"], "purged" in after)
        for before, after in zip(found[: len(befores)], found[len(befores) :], strict=True)
        if after
    ]
