"""The review of going back: each document as it is, and as it would be."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import AsyncIterator, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.comparison.source import Source, remembered
from storewright.core.editions.head import head_in, read_head
from storewright.core.jobs.resuming import finish_all
from storewright.core.past.way_back import AT_ONCE, WayBack, versions_of, way_back
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.ids import digest

GOING_BACK = "back_"


@dataclass
class GoingBack(Source):
    way: WayBack
    # Those that would change, in order.
    paths: list[DocPath]
    review_id: str

    @classmethod
    async def of(cls, call: Call, space: Space, to: str) -> Self:
        view = View(call.documents, space)
        await view.root()
        await finish_all(call, space.store_id)
        heads = [head_in(await read_head(call.documents, each)) for each in Space.both(space.store_id)]
        points = tuple((head["latest"]["token"], head["lineage"]) for head in heads)

        async def planned() -> tuple[WayBack, list[DocPath], str]:
            way = await way_back(call, space, to)
            paths = sorted((path for path, step in way.steps.items() if step.differs), key=str)
            return way, paths, review_id_of(way, to)

        way, paths, review_id = await remembered(call, ("going back", space, to, points), planned)
        return cls(call, view, ("going back", space.env, to), len(paths), way, paths, review_id)

    @classmethod
    async def reviewed(cls, call: Call, store_id: str, review_id: str) -> Self:
        """What a dry run reviewed, for as long as going back would do just that."""
        try:
            _, env, _, encoded = review_id.split("_", 3)
            to = urlsafe_b64decode(f"{encoded}==").decode()
        except ValueError:
            raise ApiError("not_found", "There is no such review. A dry run gives one.") from None
        source = await cls.of(call, Space(store_id, "prod" if env == "prod" else "demo"), to)
        if source.review_id != review_id:
            raise outdated_review()
        return source

    async def versions(self, paths: Sequence[DocPath]) -> list[Versions]:
        return await versions_of(self.call.documents, self.way, paths)

    async def batches(self) -> AsyncIterator[list[Versions]]:
        for start in range(0, len(self.paths), AT_ONCE):
            yield await self.versions(self.paths[start : start + AT_ONCE])

    async def state(self) -> Hashable:
        return self.review_id


def outdated_review() -> ApiError:
    return ApiError(
        "conflict", "The store has changed since that review. Nothing was changed; review it again."
    )


def review_id_of(way: WayBack, to: str) -> str:
    """It says where to go back to, so nothing needs storing."""
    steps = sorted((str(path), step.now, step.then, step.is_lost) for path, step in way.steps.items())
    encoded = urlsafe_b64encode(to.encode()).decode().rstrip("=")
    return f"{GOING_BACK}{way.space.env}_{digest(steps)[:24]}_{encoded}"
