"""Chooses what a publish carries: the working copy's unpublished revisions, all as of one moment."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.routing.records import groups_of, rows_of
from storewright.core.editions.head import Point, head_in, read_head
from storewright.core.editions.log import DOCUMENTS, BrokenLog, differences
from storewright.core.history.dependencies import with_dependencies
from storewright.core.space import View, missing_document
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Query, scan

_READ_AT_ONCE = 200
_ATTEMPTS = 5


class Carried(NamedTuple):
    # The revision in demo; None where the document is deleted.
    rev: int | None
    # One that is not chosen is another locale of a chosen entry, and brings its general values only.
    is_chosen: bool


@dataclass
class Selection:
    point: Point
    documents: dict[DocPath, Carried]
    # The collections whose registry rows it carries; None for all.
    rows: list[str] | None


@dataclass
class _Wanted:
    """What a partial publish names, with all that this needs."""

    paths: set[DocPath] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    rows: list[str] | None = None

    def covers(self, path: DocPath) -> bool:
        return path in self.paths or path.folder in self.folders


async def select(demo: View, prod: View, named: list[str] | None) -> Selection:
    """People may be editing meanwhile. The log says what they changed, and what it was at the start."""
    if named == []:
        raise ApiError(
            "invalid", '"paths" is empty. Name what to publish, or leave it out to publish everything.'
        )
    for attempts_left in reversed(range(_ATTEMPTS)):
        demo = demo.in_env("demo")
        start = await latest_point(demo)
        wanted = None if named is None else await _wanted(demo, prod, named)
        marked = await _marked(demo, "") if wanted is None else await _marked_among(demo, wanted.paths)
        revs = await _revs(demo, marked)
        try:
            edited = await _revs_at(demo, start)
        except BrokenLog:
            continue
        if wanted is None:
            return Selection(start, {path: Carried(rev, True) for path, rev in (revs | edited).items()}, None)
        families = {path.family for path in wanted.paths}
        edited = {path: rev for path, rev in edited.items() if wanted.covers(path) or path.family in families}
        # What these need may have changed with them.
        if edited and attempts_left:
            continue
        revs |= edited
        chosen = {path.family for path in revs if wanted.covers(path)}
        documents = {path: Carried(rev, wanted.covers(path)) for path, rev in revs.items()}
        return Selection(start, {p: each for p, each in documents.items() if p.family in chosen}, wanted.rows)
    raise ApiError("unavailable", "The working copy kept changing. Nothing was published; try again.")


async def latest_point(view: View) -> Point:
    return head_in(await read_head(view.documents, view.space))["latest"]


async def _wanted(demo: View, prod: View, named: list[str]) -> _Wanted:
    wanted = _Wanted()
    chosen: set[DocPath] = set()
    for text in named:
        try:
            path = await demo.path(text)
        except ApiError as not_a_document:
            try:
                folder = await demo.folder(text)
            except ApiError:
                raise not_a_document from None
            wanted.folders.add(folder)
            chosen.update(await _marked(demo, f"{folder}/"))
        else:
            if not await demo.has_had(path):
                raise missing_document(path)
            chosen.add(path)
    wanted.paths = await with_dependencies(demo, prod, chosen)
    if REGISTRY not in chosen:
        wanted.rows = sorted({path.collection for path in wanted.paths if path.is_content})
    return wanted


async def _marked(demo: View, prefix: str) -> list[DocPath]:
    marks = Query(demo.space.shelf("unpublished"), limit=_READ_AT_ONCE).starting_with(prefix)
    return [DocPath.stored(mark.key.id) async for mark in scan(demo.documents, marks)]


async def _marked_among(demo: View, paths: Iterable[DocPath]) -> list[DocPath]:
    """Those that are unpublished, of these documents and of their entries' other locales."""
    locales = await demo.locales()
    asked = set(paths)
    asked |= {path.in_locale(locale) for path in asked if path.is_content for locale in locales}
    marked = []
    for some in _pages(list(asked)):
        marks = await demo.documents.get_many([demo.space.unpublished(path) for path in some])
        marked += [path for path, mark in zip(some, marks, strict=True) if mark]
    return marked


async def _revs(demo: View, paths: list[DocPath]) -> dict[DocPath, int | None]:
    revs: dict[DocPath, int | None] = {}
    for some in _pages(paths):
        records = await demo.documents.get_many([demo.space.document(path) for path in some])
        for path, record in zip(some, records, strict=True):
            revs[path] = record.data["rev"] if record else None
    return revs


async def _revs_at(demo: View, point: Point) -> dict[DocPath, int | None]:
    """The documents that have changed since the point, with the revisions that they had there."""
    found = await differences(demo.documents, demo.space, await latest_point(demo), point)
    return {
        DocPath(name.within, name.id): data["rev"] if data else None
        for name, data in found.items()
        if name.kind == DOCUMENTS
    }


def _pages(paths: list[DocPath]) -> Iterable[list[DocPath]]:
    return (paths[start : start + _READ_AT_ONCE] for start in range(0, len(paths), _READ_AT_ONCE))


def registry_to_publish(base: Json | None, source: Json | None, keys: set[str]) -> Json:
    """The registry as last published, with only these collections brought up to date."""
    rows = {row["key"]: row for row in rows_of(base)}
    rows |= {row["key"]: row for row in rows_of(source) if row["key"] in keys}
    registry: Json = {**(base or {}), "collections": list(rows.values())}
    published = groups_of(base)
    groups = {group["id"]: group for group in groups_of(source) + published}
    used = dict.fromkeys(name for row in rows.values() for name in row.get("groups") or [])
    if added := [groups[name] for name in used if name in groups and groups[name] not in published]:
        registry["groups"] = published + added
    return registry
