"""What an undo must leave in place, because work done since the undone change depends on it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from storewright.api.contracts.history import Conflict
from storewright.content.documents.paths import LAYOUT, REGISTRY, DocPath
from storewright.content.fields.declarations import BUILT_IN_FIELDS
from storewright.content.guards.uses import Thing, named_by, removed_by, thing_at
from storewright.content.routing.records import groups_of, rows_of
from storewright.core.commits.draft import Draft
from storewright.core.commits.users_of import UnsavedWrites, Uses
from storewright.core.journal.reading import Span, recent_revisions, spans_of, time_of
from storewright.core.journal.records import revision_key
from storewright.core.space import View
from storewright.frozen import frozen
from storewright.jsontext import Json, same

_BUILT_IN = {field["key"] for field in BUILT_IN_FIELDS}
_FETCHED_AT_ONCE = 50
_MAX_LOOKED_BACK = 100


class Need(NamedTuple):
    """A thing that the undo would take away, and a document that has come to use it since."""

    thing: Thing
    user: DocPath


@frozen
class LaterWork:
    # The change that is undone, its revisions of each document, and when it began.
    change_id: str
    revisions: Mapping[DocPath, list[int]]
    since: float
    # From those revisions and what is stored, to what the undo would restore.
    reverse: Callable[[list[Span], Json | None], Json | None]

    async def removing(self, view: View) -> set[DocPath]:
        """The documents whose undoing takes a thing away. They go last, after all that might use it."""
        found = set()
        paths = [path for path in self.revisions if thing_at(path) or path in (REGISTRY, view.space.root)]
        for start in range(0, len(paths), _FETCHED_AT_ONCE):
            batch = paths[start : start + _FETCHED_AT_ONCE]
            # A view of its own, so that a long job does not hold every revision.
            reader = View(view.documents, view.space)
            await reader.fetch(
                revision_key(view.space, path, rev)
                for path in batch
                for rev in (self.revisions[path][0] - 1, self.revisions[path][-1])
            )
            for path in batch:
                spans = await spans_of(reader, path, self.revisions[path])
                if spans and removed_by(path, spans[-1].after, spans[0].before):
                    found.add(path)
        return found

    async def needs(self, draft: Draft, path: DocPath, restored: Json | None) -> list[Need]:
        """What must stay of the things that restoring this document would take away."""
        if draft.is_rehearsal and draft.change.gate is None:
            # With nobody to ask, it checks only rights, and may assume that everything goes.
            return []
        stored = await draft.stored(path)
        if path.is_content:
            return await self._translations(draft, path) if stored is not None and restored is None else []
        things = removed_by(path, stored, restored)
        # Without a layout of its own a site has the built-in one, which shows every page.
        things = [thing for thing in things if thing != Thing("template", LAYOUT)]
        if not things:
            return []
        # A use that is written from here on must keep its thing too.
        await draft.guard_everything()
        uses = Uses(await draft.saved(), await draft.routing(), UnsavedWrites(draft.changed))
        users = [await self._later_user(draft, uses, thing, {path}) for thing in things]
        return [Need(thing, user) for thing, user in zip(things, users, strict=True) if user]

    async def _later_user(
        self, draft: Draft, uses: Uses, thing: Thing, visited: set[DocPath]
    ) -> DocPath | None:
        for user in await uses.users_of(thing, updated_since=self.since):
            # A real undo would by now have deleted an entry that the change created.
            is_as_good_as_gone = (
                draft.is_rehearsal and user.is_content and self.revisions.get(user, [0])[0] == 1
            )
            if user in visited or (is_as_good_as_gone and user not in draft.changed):
                continue
            if await self._depends(draft, uses, thing, user, visited):
                return user
        return None

    async def _depends(
        self, draft: Draft, uses: Uses, thing: Thing, user: DocPath, visited: set[DocPath]
    ) -> bool:
        """Whether the document will go on using the thing in a way that it did not before the change."""
        # A view of its own, so that a long job does not hold every revision.
        view = View(draft.documents, draft.space)
        remaining = await self.remaining(view, user)
        if remaining is None:
            return await view.stored(user) is not None and await self._stays(draft, uses, user, visited)
        earlier = await self.as_before(view, user)
        if same(remaining, earlier) or thing in named_by(user, earlier):
            return False
        if thing.kind not in ("collection", "template", "schema"):
            return True
        if all([await self.as_before(view, user.in_locale(each)) is None for each in await draft.locales()]):
            return True
        # An older entry has done without these, unless it has been given the schema's fields since.
        return thing.kind == "schema" and await _gained_fields(draft, thing, earlier or {}, remaining)

    async def _stays(self, draft: Draft, uses: Uses, path: DocPath, visited: set[DocPath]) -> bool:
        """Whether a document that the change created is kept in its turn."""
        if path.is_content:
            return bool(await self._translations(draft, path))
        thing = thing_at(path)
        visited.add(path)
        if thing is None or thing == Thing("template", LAYOUT):
            return False
        return await self._later_user(draft, uses, thing, visited) is not None

    async def _translations(self, draft: Draft, entry: DocPath) -> list[Need]:
        """The translations that would outlast an entry that the change created, and be hidden without it."""
        default, *others = await draft.locales()
        if entry.locale != default:
            return []
        paths = [entry.in_locale(locale) for locale in others]
        left = [path for path in paths if await self.remaining(draft, path) is not None]
        if any([await self.as_before(draft, path) is not None for path in left]):
            # The entry was there before the change, in that locale.
            return []
        return [Need(Thing("entry", f"{entry.collection}/{entry.id}"), path) for path in left]

    async def remaining(self, view: View, path: DocPath) -> Json | None:
        """What the undo leaves of a document, if nothing is kept for later work."""
        return self.reverse(await spans_of(view, path, self.revisions.get(path, [])), await view.stored(path))

    async def as_before(self, view: View, path: DocPath) -> Json | None:
        return await _values_before(view, path, self.change_id, self.since)


def keeping(path: DocPath, stored: Json | None, restored: Json | None, needs: list[Need]) -> Json | None:
    """`restored`, with the needed things as they are in `stored`."""
    if not needs or stored is None:
        return restored
    if path == REGISTRY:
        return _registry_keeping(stored, restored or {}, {need.thing for need in needs})
    if path.folder == "store" and restored is not None:
        kept = [need.thing.name for need in needs if need.thing.name not in restored["locales"]]
        return restored | {"locales": [*restored["locales"], *kept]}
    return stored


def kept_conflict(path: DocPath, needs: list[Need]) -> Conflict:
    """The conflict that says what was kept of a document, and for which later work."""
    keys = []
    if path == REGISTRY:
        keys = ["collections"]
    elif path.folder == "store":
        keys = ["locales"]
    reasons = (f"{need.user} depends on {need.thing}" for need in needs[:5])
    return {"path": str(path), "keys": keys, "message": f"Kept for later work: {'; '.join(reasons)}."}


async def _values_before(view: View, path: DocPath, change_id: str, began: float) -> Json | None:
    """A document as it was when a change began. None if it was not there, or that is too far back to look."""
    document = await view.document(path)
    async for revision in recent_revisions(view, path, _MAX_LOOKED_BACK):
        if revision["changeId"] == change_id:
            continue
        at = revision.get("at")
        if not at and document and document["rev"] == revision["rev"]:
            at = document.get("updated")
        if (at or await time_of(view, revision)) < began:
            return revision["values"]
    return None


async def _gained_fields(view: View, schema: Thing, earlier: Json, values: Json) -> bool:
    fields = (await view.stored(DocPath("schemas", schema.name)) or {}).get("fields", [])
    keys = {field["key"] for field in fields} - _BUILT_IN
    return any(key in values and not same(values[key], earlier.get(key)) for key in keys)


def _registry_keeping(stored: Json, restored: Json, needed: set[Thing]) -> Json:
    """The restored registry, with the collections and categories that are needed, and their groups."""
    rows = {row["key"]: row for row in rows_of(restored)}
    for row in rows_of(stored):
        key = row["key"]
        categories = [
            c for c in row.get("categories") or () if Thing("category", f"{key}/{c['key']}") in needed
        ]
        if key not in rows and (categories or Thing("collection", key) in needed):
            rows[key] = row
        elif categories:
            left = rows[key].get("categories") or []
            added = [each for each in categories if all(each["key"] != other["key"] for other in left)]
            rows[key] = {**rows[key], "categories": [*left, *added]}
    registry = restored | {"collections": list(rows.values())}
    groups = groups_of(restored)
    wanted = {name for row in rows.values() for name in row.get("groups") or ()}
    wanted -= {group["id"] for group in groups}
    if missing := [group for group in groups_of(stored) if group["id"] in wanted]:
        registry["groups"] = groups + missing
    return registry
