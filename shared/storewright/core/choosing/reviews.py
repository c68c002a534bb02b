"""A review's id: it stands for exactly the revisions that were shown, and for the live site under them.

A review of everything, or of nearly everything, is saved as two points, whatever its size. The logs tell
what has changed since.
"""

import time
from dataclasses import dataclass
from typing import Any, NotRequired, Self, TypedDict, cast

from storewright.content.comparison.headlines import title_in
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.choosing.marks import current_revs, in_pages, marked, with_marks, written_since
from storewright.core.choosing.nearly_all import LeftBehind, left_behind
from storewright.core.choosing.selecting import Choice, select
from storewright.core.choosing.selection import Carried, Selection, latest_point
from storewright.core.commits.unpublished import published_base
from storewright.core.editions.head import Point, head_in, read_head
from storewright.core.editions.log import BrokenLog
from storewright.core.editions.pins import pin_fields, review_shelf
from storewright.core.journal.reading import read_revisions
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json, same
from storewright.storage.records import Put, get, retrying

_DAY_SECONDS = 24 * 3600
# As long as a card stays open.
_KEPT_SECONDS = 7 * _DAY_SECONDS
_ITEMS_A_PAGE = 2000


class StoredReview(TypedDict):
    demo: Point
    prod: Point
    paths: list[str] | None
    changes: list[str] | None
    force: bool
    made: float
    # How many records hold its selection; 0 if it is of everything, or of all but `leftBehind`.
    pages: int
    leftBehind: NotRequired[LeftBehind]


@dataclass
class PinnedReview:
    call: Call
    demo: View
    id: str
    stored: StoredReview

    @property
    def choice(self) -> Choice:
        return Choice(self.stored["paths"], self.stored["changes"])

    @property
    def left_behind(self) -> LeftBehind | None:
        """If it is of all that was unpublished but for a few documents, or none: those."""
        return {} if self.choice.is_everything else self.stored.get("leftBehind")

    @classmethod
    async def make(cls, call: Call, store_id: str, choice: Choice, *, force: bool) -> Self:
        """The same question about an unchanged store gets the same review."""
        demo = View(call.documents, Space(store_id, "demo"))
        points = await _points(demo)
        review_id = f"rev_{digest(points, list(choice), force, time.time() // _DAY_SECONDS)[:32]}"
        key = review_shelf(store_id).key(review_id)

        async def attempt() -> StoredReview:
            if record := await get(call.documents, key):
                return cast(StoredReview, record.data)
            left = None if choice.is_everything else await left_behind(demo.only([]), choice)
            if left is not None and await _points(demo) != points:
                left = None
            is_walked = not choice.is_everything and left is None
            selection = await select(call, store_id, choice) if is_walked else None
            pages = _paged(selection) if selection else []
            stored = StoredReview(
                demo=selection.point if selection else points[0],
                prod=points[1],
                paths=choice.paths,
                changes=choice.changes,
                force=force,
                made=time.time(),
                pages=len(pages),
            )
            if left is not None:
                stored["leftBehind"] = left
            expires = time.time() + _KEPT_SECONDS + _DAY_SECONDS
            for number, page in enumerate(pages):
                page_key = key.shelf.key(_page_id(review_id, stored, number))
                await call.documents.commit([Put(page_key, page, expires=expires)])
            fields = pin_fields(stored["demo"], stored["prod"])
            await call.documents.commit([Put(key, dict(stored), fields=fields, expires=expires)])
            return stored

        return cls(call, demo, review_id, await retrying(attempt))

    @classmethod
    async def saved(cls, call: Call, store_id: str, review_id: str) -> Self | None:
        record = await get(call.documents, review_shelf(store_id).key(review_id))
        if record is None or record.data["made"] + _KEPT_SECONDS < time.time():
            return None
        demo = View(call.documents, Space(store_id, "demo"))
        return cls(call, demo, review_id, cast(StoredReview, record.data))

    @classmethod
    async def find(cls, call: Call, store_id: str, review_id: str) -> Self:
        if (review := await cls.saved(call, store_id, review_id)) is None:
            raise _stale("This store has no such review. One is kept for a week.")
        return review

    async def is_of_the_present(self) -> bool:
        return await _points(self.demo) == (self.stored["demo"], self.stored["prod"])

    async def selection(self) -> Selection:
        """Exactly what was reviewed. Raises if any of it has been edited since, here or on the live site."""
        demo = self.demo
        selection = await self._saved_selection()
        left = self.left_behind
        if left is not None:
            revs = await current_revs(
                demo, [path for path in await marked(demo, "") if str(path) not in left]
            )
            selection.documents = {path: Carried(rev) for path, rev in revs.items()}
        try:
            # Read last, so that they also tell of what was written during the scan.
            edited = await written_since(demo, self.stored["demo"])
            moved = await written_since(demo.in_env("prod"), self.stored["prod"])
        except BrokenLog:
            raise _stale("The store's history has been rewritten since this review.") from None
        touched = sorted(edited.keys() | moved.keys())
        if left is None:
            touched = [path for path in touched if path in selection.documents]
        else:
            touched = [path for path in touched if str(path) not in left]
        for some in in_pages(touched):
            await self._judge(selection, some, edited, moved)
        return selection

    async def _judge(
        self,
        selection: Selection,
        paths: list[DocPath],
        edited: dict[DocPath, int | None],
        moved: dict[DocPath, int | None],
    ) -> None:
        """Leaves out what was no part of the review, and raises for a part that is not as it was."""
        demo = await with_marks(self.demo, paths)
        prod = demo.in_env("prod")
        working = await _then_and_now(demo, paths, edited)
        live = await _then_and_now(prod, paths, moved)
        published = await _published_since(prod, {path: moved[path] for path in paths if path in moved})
        for path in paths:
            then, now = working[path]
            if self.left_behind is not None:
                # A publish moves the base, which was then what was live.
                base = live[path][0] if path in published else await published_base(demo, path)
                if same(base, then):
                    selection.documents.pop(path, None)
                    continue
                if path in edited:
                    selection.documents[path] = Carried(edited[path])
            elif not selection.documents[path].is_chosen:
                continue
            name = f"“{title}” ({path})" if (title := title_in(then or now)) else str(path)
            if not same(*live[path]):
                how = "been published" if path in published else "been changed on the live site"
                raise _stale(f"{name} has {how} since this review.")
            if not same(then, now):
                raise _stale(f"{name} has been edited since this review.")

    async def _saved_selection(self) -> Selection:
        selection = Selection(self.stored["demo"], {})
        shelf = review_shelf(self.demo.space.store_id)
        for number in range(self.stored["pages"]):
            page = await get(self.call.documents, shelf.key(_page_id(self.id, self.stored, number)))
            if page is None:
                raise _stale("This review is no longer kept.")
            selection.documents |= {
                DocPath.stored(path): Carried(*item) for path, item in page.data["documents"]
            }
            selection.also_publishes += page.data["alsoPublishes"]
            selection.brings += page.data["brings"]
        return selection


def _stale(reason: str) -> ApiError:
    return ApiError(
        "conflict", f"{reason} This call published nothing. Review again, and publish that review."
    )


async def _points(demo: View) -> tuple[Point, Point]:
    prod = head_in(await read_head(demo.documents, demo.in_env("prod").space))
    return await latest_point(demo), prod["live"]


def _page_id(review_id: str, stored: StoredReview, number: int) -> str:
    """Two requests may both be making the review, and only one's pages count."""
    return f"{review_id}/{stored['made']!r}/{number}"


def _paged(selection: Selection) -> list[Json]:
    lists: dict[str, list[Any]] = {
        "documents": [[str(path), carried] for path, carried in selection.documents.items()],
        "alsoPublishes": selection.also_publishes,
        "brings": selection.brings,
    }
    starts = range(0, max(map(len, lists.values())), _ITEMS_A_PAGE)
    return [{name: items[start : start + _ITEMS_A_PAGE] for name, items in lists.items()} for start in starts]


async def _then_and_now(
    view: View, paths: list[DocPath], earlier: dict[DocPath, int | None]
) -> dict[DocPath, tuple[Json | None, Json | None]]:
    await view.fetch(map(view.space.document, paths))
    wanted = [(path, earlier[path] or 0) for path in paths if path in earlier]
    revisions = zip(wanted, await read_revisions(view, wanted), strict=True)
    then = {path: revision["values"] if revision else None for (path, _), revision in revisions}
    return {path: (then.get(path, now := await view.stored(path)), now) for path in paths}


async def _published_since(prod: View, earlier: dict[DocPath, int | None]) -> set[DocPath]:
    """Those of which a later revision was written by a publish, or by the undoing of one."""
    await prod.fetch(map(prod.space.deletion, earlier))
    wanted: list[tuple[DocPath, int]] = []
    for path, rev in earlier.items():
        wanted += [(path, later) for later in range((rev or 0) + 1, await prod.latest_rev(path) + 1)]
    revisions = zip(wanted, await read_revisions(prod, wanted), strict=True)
    return {path for (path, _), revision in revisions if revision and revision["published"]}
