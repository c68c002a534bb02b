"""Answers a tab's poll from the heads and the log, so that no writer has to announce anything."""

import asyncio
import re
from typing import NamedTuple

from storewright.api.contracts import live as routes
from storewright.api.contracts.live import News, PollBody
from storewright.core.calls import Call, implements
from storewright.core.editions.head import Point, head_in, head_key, read_head
from storewright.core.editions.log import DOCUMENTS, BrokenLog, differences
from storewright.core.jobs.records import running_jobs
from storewright.core.live.presence import others_present, presence_key
from storewright.core.live.topics import Watched, stamp_of
from storewright.core.publishing.counting import count_unpublished
from storewright.core.space import Space

# Further behind than this, reading everything again is cheaper than reading the log.
_MAX_COMMITS = 50
_MAX_RECORDS = 300
_CURSOR = re.compile(r"(\d{1,12})\.(\d{1,12})\.([\w-]+)((?:\.\w+)*)", re.ASCII)


class _Cursor(NamedTuple):
    point: Point
    stamps: list[str]

    @classmethod
    def parse(cls, text: str | None) -> "_Cursor | None":
        if not (found := _CURSOR.fullmatch(text or "")):
            return None
        return cls(Point(number=int(found[1]), written=int(found[2]), token=found[3]), found[4].split("."))

    def __str__(self) -> str:
        point = self.point
        return ".".join([str(point["number"]), str(point["written"]), point["token"], *self.stamps])


@implements(routes.POLL)
async def poll(call: Call, body: PollBody) -> News:
    documents = call.documents
    space = Space(body.store_id, body.env)
    prod = Space(body.store_id, "prod")
    (own_head, prod_head, present), jobs = await asyncio.gather(
        documents.get_many([head_key(space), head_key(prod), presence_key(space)]),
        running_jobs(documents, body.store_id),
    )
    point = head_in(own_head or await read_head(documents, space))["live"]
    edition = head_in(prod_head or await read_head(documents, prod))["live"]
    unpublished = await count_unpublished(documents, body.store_id, jobs)
    watched = Watched(call, space, edition, jobs)
    topics = list(dict.fromkeys(body.topics))
    stamps = await asyncio.gather(*(stamp_of(topic, watched) for topic in topics))
    since = _Cursor.parse(body.since)
    paths = await _paths_between(call, space, since.point, point) if since else None
    known = since.stamps if since else []
    return News(
        cursor=str(_Cursor(point, stamps)),
        paths=paths or [],
        everything=paths is None,
        topics=[topic for topic, stamp in zip(topics, stamps, strict=True) if stamp not in known],
        unpublished=unpublished,
        others=await others_present(call, body, present),
    )


async def _paths_between(call: Call, space: Space, since: Point, now: Point) -> list[str] | None:
    """None if they cannot be listed."""
    commits = now["number"] - since["number"]
    if not 0 <= commits <= _MAX_COMMITS or now["written"] - since["written"] > _MAX_RECORDS:
        return None
    try:
        names = await differences(call.documents, space, since, now)
    except BrokenLog:
        return None
    return sorted(f"{name.within}/{name.id}" for name in names if name.kind == DOCUMENTS)
