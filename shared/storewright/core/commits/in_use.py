"""Finds what staged writes take away while something still uses it."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from storewright.api.contracts.route import Written
from storewright.content.documents.paths import DocPath
from storewright.content.documents.status import is_visible, schedule_of
from storewright.content.guards.uses import Thing, entry_thing, removed_by
from storewright.content.routing.addresses import HOME
from storewright.core.calls import Call
from storewright.core.catalogue.edition import EditionStore
from storewright.core.commits.draft import Draft
from storewright.core.commits.originals import original_of
from storewright.core.commits.users_of import UnsavedWrites, Uses, own_hosts
from storewright.core.space import Space, View
from storewright.frozen import frozen
from storewright.jsontext import Json

_USERS_NAMED = 5
_THINGS_NAMED = 10
_AT_ONCE = 16
_FRONT_PAGE = 'the address "/", as the front page'


@frozen
class InUse:
    thing: Thing
    # The first few that use it, each entry by one of its locales.
    users: tuple[str, ...]
    has_more: bool

    @property
    def sentence(self) -> str:
        """With paths, for whoever is to mend the uses."""
        return self._said(str(self.thing), self.users)

    async def in_words(self, view: View) -> str:
        from storewright.core.commits.names import name_in, thing_name

        users = [
            user if user == _FRONT_PAGE else await name_in(view, DocPath.stored(user)) for user in self.users
        ]
        return self._said(await thing_name(view, self.thing), users)

    def _said(self, thing: str, users: Sequence[str]) -> str:
        more = " and more" if self.has_more else ""
        return f"It removes {thing}, which is in use by {', '.join(users)}{more}."


@dataclass
class Removals:
    """What one commit, or all of a job's, takes away."""

    is_undo: bool = False
    things: dict[Thing, None] = field(default_factory=dict)
    unsaved: UnsavedWrites = field(default_factory=UnsavedWrites)

    async def note(self, view: View, changed: Mapping[DocPath, Json | None]) -> None:
        """Notes what these writes take away. Call it before they are saved."""
        self.things |= dict.fromkeys(await removed_things(view, changed))

    async def in_use(self, call: Call, space: Space) -> list[InUse]:
        """Those of the things that something uses, at the space's latest commit."""
        # An entry whose own template is undone only goes back to its collection's.
        things = [thing for thing in self.things if not (self.is_undo and _is_own_template(thing))]
        if not things:
            return []
        saved = View(EditionStore(call.documents, await call.catalogues.open(space, "latest")), space)
        has_entries = any(thing.entry for thing in things)
        hosts = await own_hosts(saved, call.hosts) if has_entries else []
        uses = Uses(saved, await saved.routing(), self.unsaved, hosts)
        findings = []
        for start in range(0, len(things), _AT_ONCE):
            findings += await asyncio.gather(
                *(_finding(uses, each) for each in things[start : start + _AT_ONCE])
            )
            # Most answers wait for no read, and a job may have many thousands.
            await asyncio.sleep(0)
        return [finding for finding in findings if finding]


async def _finding(uses: Uses, thing: Thing) -> InUse | None:
    users = {"": _FRONT_PAGE} if thing == Thing("page", HOME) else {}
    for user in await uses.users_of(thing, is_removed=True):
        users.setdefault(user.family, str(user))
        if len(users) > _USERS_NAMED:
            break
    named = tuple(users.values())
    return InUse(thing, named[:_USERS_NAMED], len(named) > _USERS_NAMED) if named else None


def _is_own_template(thing: Thing) -> bool:
    return thing.kind == "template" and thing.name.startswith("general/")


async def removed_things(view: View, changed: Mapping[DocPath, Json | None]) -> list[Thing]:
    """What these unsaved writes would take away."""
    things = []
    for path, after in changed.items():
        if not path.is_content:
            things += removed_by(path, await view.stored(path), after)
        elif await _takes_entry_away(view, path, changed):
            things.append(entry_thing(path.collection, path.id))
    return list(dict.fromkeys(things))


async def _takes_entry_away(view: View, path: DocPath, changed: Mapping[DocPath, Json | None]) -> bool:
    """Whether the write deletes the entry or hides it, which to visitors is the same."""
    after = changed[path]
    if (after is not None and not schedule_of(after)) or (before := await view.stored(path)) is None:
        return False
    if after is not None:
        now = await view.now()
        if is_visible(after, now) or not is_visible(before, now):
            return False
    original = await original_of(view, path)
    if path == original:
        return True
    # An entry that never had an original goes with the last of its documents.
    others = [path.in_locale(locale) for locale in await view.locales() if locale != path.locale]
    left = [changed[other] if other in changed else await view.stored(other) for other in others]
    return all(values is None for values in left) and not await view.has_had(original)


async def in_use(call: Call, draft: Draft, *, guarded: bool = False) -> list[InUse]:
    """What one commit's unsaved writes remove that is in use. If `guarded`, no use can slip in before it."""
    removals = Removals()
    await removals.note(draft, draft.changed)
    if removals.things:
        removals.unsaved.add(draft.changed)
        if guarded:
            await draft.guard_everything()
    return await removals.in_use(call, draft.space)


def add_warning(answer: Written, findings: list[InUse]) -> None:
    """Adds a sentence for each finding to the warning that the answer has, if any."""
    if not findings:
        return
    sentences = [finding.sentence for finding in findings[:_THINGS_NAMED]]
    if more := len(findings[_THINGS_NAMED:]):
        sentences.append(f"It removes {more} more that are in use.")
    if earlier := answer.get("warning"):
        sentences.insert(0, earlier)
    answer["warning"] = " ".join(sentences)
