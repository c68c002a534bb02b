"""A chat's history, stored as immutable segments that the session lists in order.

A step adds one small segment. At the end of a turn the small ones are packed together, so a
long chat loads in a few reads, and no history is too long to save.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypedDict, cast

from storewright.ai.providers.types import Content
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import new_id
from storewright.jsontext import size_of
from storewright.storage.chats import history_shelf
from storewright.storage.records import Contended, Delete, DocumentStore, Put, Record, Write

_SEGMENT_BYTES = 640 * 1024
# Above the size at which a history is compacted, so that a chat of any age loads in one read.
_PACKED_BYTES = 512 * 1024
# A deleted record counts towards its commit's size, so only this much goes with the session's own.
_DROPPED_AT_ONCE = 4 * 2**20


class Segment(TypedDict):
    contents: list[Content]
    bytes: int


def _segment_in(record: Record) -> Segment:
    return cast(Segment, record.data)


@frozen
class SegmentPlan:
    kept: list[Record]
    added: list[Put]
    dropped: list[Record]
    dropped_later: list[Record]

    @property
    def ids(self) -> list[str]:
        return [record.key.id for record in self.kept] + [put.key.id for put in self.added]

    @property
    def writes(self) -> list[Write]:
        """What joins the session's own commit."""
        return [*self.added, *map(Delete, self.dropped)]


class Segments:
    def __init__(self, documents: DocumentStore, session_id: str) -> None:
        self._documents = documents
        self._shelf = history_shelf(session_id)
        self._records: list[Record] = []

    async def load(self, ids: Sequence[str]) -> list[Content]:
        found = await self._documents.get_many([self._shelf.key(segment_id) for segment_id in ids])
        if not all(found):
            # A turn has repacked them since the session was read.
            raise Contended
        self._records = [record for record in found if record]
        return [content for record in self._records for content in _segment_in(record)["contents"]]

    async def prepare(self, contents: Sequence[Content], *, pack: bool) -> SegmentPlan:
        kept: list[Record] = []
        start = 0
        for record in self._records:
            segment = _segment_in(record)
            held = segment["contents"]
            if held != contents[start : start + len(held)] or (pack and segment["bytes"] < _PACKED_BYTES):
                break
            kept.append(record)
            start += len(held)
        added = self._cut(contents[start:])
        # Until the session lists them these are invisible, so each can have a commit of its own.
        for put in added[:-1]:
            kept += await self._documents.commit([put])
        dropped = [record for record in self._records if not any(record is other for other in kept)]
        if sum(_segment_in(record)["bytes"] for record in dropped) > _DROPPED_AT_ONCE:
            return SegmentPlan(kept, added[-1:], [], dropped)
        return SegmentPlan(kept, added[-1:], dropped, [])

    async def adopt(self, plan: SegmentPlan, committed: Sequence[Record]) -> None:
        self._records = plan.kept + [record for record in committed if record.key.shelf == self._shelf]
        # Nothing lists these any more. Any that stay are deleted with the session.
        with suppress(Contended, ApiError):
            for record in plan.dropped_later:
                await self._documents.commit([Delete(record)])

    def _cut(self, contents: Sequence[Content]) -> list[Put]:
        segments: list[Segment] = []
        for content in contents:
            if not segments or segments[-1]["bytes"] >= _SEGMENT_BYTES:
                segments.append({"contents": [], "bytes": 0})
            segments[-1]["contents"].append(content)
            segments[-1]["bytes"] += size_of(content)
        return [Put(self._shelf.key(new_id("seg")), dict(segment)) for segment in segments]
