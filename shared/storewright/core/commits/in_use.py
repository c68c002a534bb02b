"""Finds what staged writes take away while something still uses it."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass, field

from storewright.api.contracts.route import Written
from storewright.content.documents.paths import DocPath
from storewright.content.guards.uses import Thing, removed_by
from storewright.content.routing.addresses import HOME, PAGES
from storewright.core.commits.users_of import UnsavedWrites, users_of
from storewright.core.space import View
from storewright.frozen import frozen
from storewright.jsontext import Json

_USERS_NAMED = 5
_THINGS_NAMED = 10
_AT_ONCE = 16


@frozen
class InUse:
    thing: Thing
    # The first few that use it, each entry by one of its locales.
    users: tuple[str, ...]
    has_more: bool

    @property
    def sentence(self) -> str:
        users = ", ".join(self.users) + (" and more" if self.has_more else "")
        return f"It removes {self.thing}, which is in use by {users}."


@dataclass
class Removals:
    """What one commit, or all of a job's, takes away."""

    is_undo: bool = False
    things: dict[Thing, None] = field(default_factory=dict)
    unsaved: UnsavedWrites = field(default_factory=UnsavedWrites)

    async def note(self, view: View, changed: Mapping[DocPath, Json | None]) -> None:
        """Notes what these writes take away. Call it before they are saved."""
        self.things |= dict.fromkeys(await removed_things(view, changed))

    async def in_use(self, view: View) -> list[InUse]:
        # An entry whose own template is undone only goes back to its collection's.
        things = [thing for thing in self.things if not (self.is_undo and _is_own_template(thing))]
        # The first goes alone, since it may have an index to build.
        groups = [things[:1]]
        groups += [things[at : at + _AT_ONCE] for at in range(1, len(things), _AT_ONCE)]
        findings = []
        for group in groups:
            findings += await asyncio.gather(*(self._finding(view, thing) for thing in group))
        return [finding for finding in findings if finding]

    async def _finding(self, view: View, thing: Thing) -> InUse | None:
        users = {"": 'the address "/", as the front page'} if thing == Thing("page", HOME) else {}
        async with aclosing(users_of(view, thing, self.unsaved)) as found:
            async for user in found:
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
        if after is None or not path.is_content:
            things += removed_by(path, await view.stored(path), after, await view.default_locale())
        elif await _hides_front_page(view, path, after):
            things.append(Thing("page", HOME))
    return things


async def _hides_front_page(view: View, path: DocPath, after: Json) -> bool:
    """Whether the write makes the front page a draft, which to visitors is the same as deleting it."""
    if path.id != HOME or after.get("status") != "draft":
        return False
    before = await view.stored(path)
    is_original = path.folder == f"{await view.default_locale()}/{PAGES}"
    return is_original and before is not None and before.get("status") != "draft"


async def in_use(
    view: View, changed: Mapping[DocPath, Json | None], stored: View | None = None
) -> list[InUse]:
    """What one commit's unsaved writes remove that is in use. `stored` may hold what they replace."""
    removals = Removals()
    await removals.note(stored or view, changed)
    if removals.things:
        removals.unsaved.add(changed)
    return await removals.in_use(view)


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
