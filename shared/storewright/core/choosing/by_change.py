"""What is still unpublished of some changes, told apart from other work on the same documents."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from storewright.content.documents.keys import MISSING
from storewright.content.documents.parts import PartKey, changed_parts, part_at, with_part
from storewright.content.documents.paths import DocPath
from storewright.core.choosing.marks import in_pages, marked_among, with_marks
from storewright.core.choosing.selection import NOTHING, Carried
from storewright.core.commits.unpublished import published_base
from storewright.core.journal.reading import find_change, read_revisions, revisions_by_path
from storewright.core.journal.records import header_in
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, same

_REVISIONS_AT_ONCE = 50


@dataclass
class OfChanges:
    documents: dict[DocPath, Carried] = field(default_factory=dict)
    # Those in which the changes build on earlier unpublished work, which so goes too.
    with_other_work: list[DocPath] = field(default_factory=list)


async def of_changes(demo: View, change_ids: list[str]) -> OfChanges:
    revisions: dict[DocPath, set[int]] = defaultdict(set)
    for change_id in dict.fromkeys(change_ids):
        if header_in(await find_change(demo.documents, demo.space.store_id, change_id))["env"] != "demo":
            raise ApiError("invalid", f'The change "{change_id}" was made to the live site itself.')
        for path, revs in (await revisions_by_path(demo.documents, demo.space, change_id)).items():
            revisions[path].update(revs)
    found = OfChanges()
    for some in in_pages(await marked_among(demo, revisions)):
        view = await with_marks(demo, some)
        ends = {path: _spans(revisions[path]) for path in some}
        await read_revisions(view, [(path, rev) for path in some for span in ends[path] for rev in span])
        for path in some:
            await _add(found, view, path, ends[path])
    return found


def _spans(revs: set[int]) -> list[tuple[int, int]]:
    """The revision before each unbroken run, and its last."""
    befores = sorted(rev - 1 for rev in revs if rev - 1 not in revs)
    return list(zip(befores, sorted(rev for rev in revs if rev + 1 not in revs), strict=True))


async def _add(found: OfChanges, view: View, path: DocPath, spans: list[tuple[int, int]]) -> None:
    base = await published_base(view, path)
    current = await view.stored(path)
    values = base
    carried = NOTHING
    has_other_work = False
    for first, last in spans:
        before, after = await _versions(view, path, [first, last])
        if after is None:
            if current is None:
                values = None
                carried = Carried(None)
            continue
        if values is None:
            # Whatever made the document goes with it. One that has been deleted since does not come back.
            if current is not None and (before is None or await _standing(view, path, last, before, None)):
                values = after
                carried = Carried(last)
                has_other_work |= before is not None
            continue
        keys = await _standing(view, path, last, before or {}, values)
        has_other_work |= any(
            _builds_on(*(part_at(each, key) for each in (values, before, after))) for key in keys
        )
        for key in keys:
            values = with_part(values, after, key)
        carried = Carried(last) if same(values, after) else carried.with_parts(last, keys)
    if not same(values, base):
        found.documents[path] = carried
        if has_other_work:
            found.with_other_work.append(path)


async def _standing(view: View, path: DocPath, rev: int, before: Json, base: Json | None) -> list[PartKey]:
    """The parts that the span which ends at `rev` changed, but for those that are undone or overtaken.

    A part that has been edited again still goes as the span left it, unless that later edit is live.
    """
    (after,) = await _versions(view, path, [rev])
    current = await view.stored(path)
    keys = [
        key
        for key in changed_parts(before, after, before if base is None else base)
        if not same(part_at(after, key), part_at(base, key)) or base is None
    ]
    edited = [key for key in keys if not same(part_at(after, key), part_at(current, key))]
    dropped = set()
    later = range(rev + 1, await view.latest_rev(path) + 1) if edited else range(0)
    for start in range(0, len(later), _REVISIONS_AT_ONCE):
        for version in await _versions(view.only([]), path, list(later[start : start + _REVISIONS_AT_ONCE])):
            for key in edited:
                value = part_at(version, key)
                is_live = base is not None and same(value, part_at(base, key))
                if is_live or same(value, part_at(before, key)):
                    dropped.add(key)
    return [key for key in keys if key not in dropped]


async def _versions(view: View, path: DocPath, revs: list[int]) -> list[Json | None]:
    revisions = await read_revisions(view, [(path, rev) for rev in revs])
    return [revision["values"] if revision else None for revision in revisions]


def _builds_on(base: Any, before: Any, after: Any) -> bool:
    """Whether `after` keeps something of an earlier edit. A value that replaces it outright does not."""
    if same(base, before) or before is MISSING:
        return False
    if isinstance(before, str) and isinstance(after, str):
        return bool(set(before.split()) & set(after.split()))
    return isinstance(after, dict | list)
