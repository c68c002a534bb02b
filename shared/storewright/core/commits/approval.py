"""Why a person must allow what a draft has staged. No tool is asked: only the writes count."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from functools import partial
from os.path import commonprefix

from storewright.api.contracts.site import SERVICES_PREFIX
from storewright.api.gate import NEEDS_APPROVAL, Reason
from storewright.content.documents.paths import BRIEF, LAYOUT, DocPath
from storewright.content.documents.spelling import composed, spellings
from storewright.content.fields.placements import placed_ids
from storewright.content.guards.scripts import may_hold_scripts, readable, scripts_of
from storewright.content.settings.brief import notes_in
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import InUse
from storewright.core.commits.originals import original_of
from storewright.core.commits.template_tags import quoted_names, tags_in
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import find_revision
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json

_LAYOUT = DocPath("templates/web", LAYOUT)
_ELEMENT_ID = re.compile(r"\w[\w.-]{0,127}")
_EXCERPT_CHARACTERS = 160
_EXCERPTS = 5


async def unconfirmed_reasons(draft: Draft, findings: Sequence[InUse] = ()) -> list[Reason]:
    """The reasons that the person has yet to allow. A write with no gate has none: nobody can be asked."""
    if draft.change.gate is None:
        return []
    reasons = [reason async for reason in _reasons(draft)]
    for found in findings:
        reasons.append(Reason(id=digest(str(found.thing))[:32], path="", text=await found.in_words(draft)))
    return list(filter(draft.change.gate.refuses, reasons))


def refusal(reasons: list[Reason]) -> ApiError:
    message = f"Not saved: the person must allow this first. {reasons[0].text}"
    return ApiError(NEEDS_APPROVAL, message, reasons=[reason.model_dump() for reason in reasons])


async def _reasons(draft: Draft) -> AsyncIterator[Reason]:
    change = draft.change
    if text := _overall_effect(change):
        yield Reason(id=digest(text)[:32], path="", text=text)
    for path, after in draft.changed.items():
        before = await draft.stored(path)
        if after is None and _is_deletion(change, path):
            yield _reason(path, f"It deletes {await _name(draft, path)}.")
        if path == BRIEF and change.gate and change.gate.after_outside_text:
            for reason in _brief_reasons(notes_in(before), notes_in(after)):
                yield reason
        if path.folder == "schemas" and (before or {}).get("locked") and not (after or {}).get("locked"):
            yield _reason(path, f"It unlocks {await _name(draft, path)}.")
        if after is not None and may_hold_scripts(path):
            found = _script_reasons(change, path, await _name(draft, path), before, after)
            for reason in await asyncio.to_thread(list, found):
                yield reason
    if any(path == _LAYOUT or path.folder == "elements" for path in draft.changed):
        async for reason in _newly_on_every_page(draft):
            yield reason
    asked: set[tuple[str, DocPath]] = set()
    for host in filter(partial(_may_place, change), draft.changed):
        async for path, scripts in _newly_placed_scripts(draft, host):
            # An entry's locales share one question.
            if (host.family, path) not in asked and not await _was_created_by_this_change(draft, path):
                asked.add((host.family, path))
                text = (
                    f"It puts {await _name(draft, path)}, which has a script, in {await _name(draft, host)}."
                )
                yield _reason(host, text, str(path), scripts)


async def _name(draft: Draft, path: DocPath) -> str:
    # Only a gated write pays for loading a review's words.
    from storewright.core.commits.names import name_in

    return await name_in(draft, path)


def _reason(path: DocPath, text: str, *covered: object) -> Reason:
    return Reason(id=digest(str(path), text, *covered)[:32], path=str(path), text=text)


def _brief_reasons(old: dict[str, str], new: dict[str, str]) -> Iterator[Reason]:
    """Each note is quoted whole: a stranger's page may have dictated it, and every later chat obeys it."""
    lead = "This chat has read text from outside, and"
    for note in new.values():
        if note not in old.values():
            yield _reason(BRIEF, f"{lead} keeps a note for every later chat: “{note}”")
    for note in old.values():
        if note not in new.values():
            yield _reason(BRIEF, f"{lead} drops a note from the store's brief: “{note}”")


def _overall_effect(change: ChangeSet) -> str | None:
    if change.restores and change.space.env == "demo":
        return "It takes back everybody's later work in the working copy."
    if change.goes_back:
        return "It changes the live site." if change.space.env == "prod" else None
    return "It publishes to the live site." if change.publishes else None


def _is_deletion(change: ChangeSet, path: DocPath) -> bool:
    """Going back or publishing carries what was decided before, and a cleared redirect loses no content."""
    return not (change.goes_back or change.publishes or path.folder in ("redirects", "slugs"))


def _script_reasons(
    change: ChangeSet, path: DocPath, name: str, before: Json | None, after: Json
) -> Iterator[Reason]:
    old = scripts_of(path, before)
    new = scripts_of(path, after)
    added = sorted(new - old)
    if path.folder == "services":
        where = f"{SERVICES_PREFIX}{path.id} in {change.space.env}"
        if added and after["version"] < (before or {}).get("version", 0):
            yield _reason(path, f"It replaces the live code of {where} with an earlier version.", added)
        elif added:
            yield _reason(path, f"It makes new code live at {where}.", added)
        elif "code" in after and after.get("enabled") and not (before or {}).get("enabled", True):
            yield _reason(path, f"It switches the code at {where} back on.", after["code"])
        if reach := _new_reach(before or {}, after):
            yield _reason(path, f"It gives the code at {where} more to use: {', '.join(reach)}.")
    elif added and path.folder == "files":
        yield _reason(path, f"It writes {name}, a script that any page may load.", added)
    elif added:
        if path == _LAYOUT:
            place = "the layout, which is on every page"
        elif path.folder == "redirects":
            place = "a redirect"
        else:
            place = name
        excerpts = [_excerpt(script, list(old - new)) for script in added[:_EXCERPTS]]
        if added[_EXCERPTS:]:
            excerpts.append(f"and {len(added) - _EXCERPTS} more")
        yield _reason(path, f"It adds or changes a script in {place}: {' · '.join(excerpts)}", added)


def _new_reach(before: Json, after: Json) -> list[str]:
    """The hosts and secrets that a service's code can use, and could not before."""
    if "code" not in after:
        return []
    kinds = {"egress": "the host", "secrets": "the secret"}
    return [
        f"{kind} {name}"
        for key, kind in kinds.items()
        for name in after.get(key, ())
        if name not in before.get(key, ())
    ]


def _excerpt(script: str, replaced: list[str]) -> str:
    """A part of a long script, from just before the place where it was changed."""
    line = readable(script)
    shared = (commonprefix([line, readable(old)]) for old in replaced)  # noqa: RUF071 (texts, not paths)
    unchanged = max(map(len, shared), default=0)
    start = max(0, min(unchanged - _EXCERPT_CHARACTERS // 4, len(line) - _EXCERPT_CHARACTERS))
    end = start + _EXCERPT_CHARACTERS
    return ("…" if start else "") + line[start:end] + ("…" if line[end:] else "")


async def _newly_on_every_page(draft: Draft) -> AsyncIterator[Reason]:
    """A reason for each element whose scripts the layout now brings to every page, with no text copied."""
    async for path, scripts in _newly_placed_scripts(draft, _LAYOUT):
        yield _reason(
            path, f"It puts {await _name(draft, path)}, which has a script, on every page.", scripts
        )


def _may_place(change: ChangeSet, path: DocPath) -> bool:
    """Whether the document's placements are judged. A publish has its own card, and reads no entry for it."""
    if path.is_content:
        return not change.publishes
    return path != _LAYOUT and path.folder in ("templates/web", "elements", "setup")


async def _was_created_by_this_change(draft: Draft, path: DocPath) -> bool:
    """Whether the element is new in this turn, in which each of its scripts then has a card already."""
    if await draft.stored(path) is None:
        return True
    first = await find_revision(draft, path, 1)
    return first is not None and first["changeId"] == draft.change.id


async def _newly_placed_scripts(draft: Draft, host: DocPath) -> AsyncIterator[tuple[DocPath, list[str]]]:
    if not (placed := await _placed_in(draft, host)):
        return
    stored = draft.in_env(draft.space.env)
    placed -= await _placed_in(stored, host)
    if placed and host.is_content and await draft.stored(host) is None:
        # Until it is translated, an entry is shown with its original's placements.
        placed -= await _placed_in(stored, await original_of(draft, host))
    for path in sorted(placed):
        if scripts := await asyncio.to_thread(scripts_of, path, await draft.values(path)):
            yield path, sorted(scripts)


async def _placed_in(view: View, host: DocPath) -> set[DocPath]:
    """The elements that a document places, directly or through other elements."""
    found: set[DocPath] = set()
    frontier = {host}
    while frontier:
        await view.fetch(map(view.space.document, frontier))
        names = [name for path in frontier for name in _element_names(path, await view.values(path) or {})]
        frontier = {DocPath("elements", each) for name in names for each in spellings(name)} - found
        found |= frontier
    return found


def _element_names(path: DocPath, values: Json) -> Iterator[str]:
    yield from (name for name in placed_ids(values) if _ELEMENT_ID.fullmatch(composed(name)))
    if path.folder in ("templates/web", "elements"):
        for tag in tags_in(values.get("html", "")):
            if "element" in tag:
                yield from quoted_names(tag)
