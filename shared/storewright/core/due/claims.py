"""A tick's hold on one piece of due work, from taking it to saving how it went."""

from collections.abc import Callable

from storewright.core.due.kinds import Kind
from storewright.core.due.records import StoredDue, due_in, stored_put
from storewright.frozen import frozen
from storewright.ids import new_id
from storewright.storage.records import Contended, Delete, DocumentStore, Record, Write, get, retrying

LEASE_SECONDS = 20
_FIRST_WAIT_SECONDS = 10
_LONGEST_WAIT_SECONDS = 3600
_GIVEN_UP_KEPT_SECONDS = 7 * 86_400
# Once its record has gone, the work is noted afresh.
_RECURRING_GIVEN_UP_KEPT_SECONDS = 86_400


def _wait_after(attempts: int) -> float:
    return float(min(_LONGEST_WAIT_SECONDS, _FIRST_WAIT_SECONDS * 2 ** (attempts - 1)))


@frozen
class Claim:
    documents: DocumentStore
    clock: Callable[[], float]
    kind: Kind
    # As it was when it was taken.
    record: Record

    @classmethod
    async def take(
        cls, documents: DocumentStore, clock: Callable[[], float], kind: Kind, record: Record
    ) -> "Claim | None":
        """None if another tick was first. A run counts as failed from its start, in case of a kill."""
        stored = due_in(record).copy()
        stored["attempts"] += 1
        stored["at"] = clock() + _wait_after(stored["attempts"])
        stored["lease"] = {"id": new_id("lease"), "until": clock() + LEASE_SECONDS}
        try:
            (taken,) = await documents.commit([stored_put(stored, record)])
        except Contended:
            return None
        return cls(documents, clock, kind, taken)

    @property
    def work(self) -> StoredDue:
        return due_in(self.record)

    async def renew(self) -> None:
        def renewed(stored: StoredDue, record: Record) -> Write:
            stored["lease"] = {"id": stored["lease"]["id"], "until": self.clock() + LEASE_SECONDS}
            return stored_put(stored, record)

        await self._rewrite(renewed)

    async def succeed(self, again: float | None) -> None:
        def succeeded(stored: StoredDue, record: Record) -> Write:
            if again is None and not self.kind.for_every_store:
                return Delete(record)
            stored.pop("error", None)
            return stored_put({**stored, "at": again, "attempts": 0}, record)

        await self._end(succeeded)

    async def drop(self) -> None:
        await self._end(lambda stored, record: Delete(record))

    async def hand_back(self) -> None:
        """Leaves the work to the next tick, as if this run had not been."""

        def untried(stored: StoredDue, record: Record) -> Write:
            return stored_put({**stored, "at": self.clock(), "attempts": stored["attempts"] - 1}, record)

        await self._end(untried)

    async def retry_later(self, error: str) -> None:
        at = self.clock() + _wait_after(self.work["attempts"])
        await self._end(lambda stored, record: stored_put({**stored, "at": at, "error": error}, record))

    async def give_up(self, error: str) -> None:
        kept = _RECURRING_GIVEN_UP_KEPT_SECONDS if self.kind.for_every_store else _GIVEN_UP_KEPT_SECONDS

        def given_up(stored: StoredDue, record: Record) -> Write:
            return stored_put(
                {**stored, "at": None, "error": error, "givenUp": True}, record, self.clock() + kept
            )

        await self._end(given_up)

    async def _end(self, outcome: Callable[[StoredDue, Record], Write]) -> None:
        def ended(stored: StoredDue, record: Record) -> Write:
            del stored["lease"]
            was_noted_again = stored["noting"] != self.work["noting"]
            return stored_put(stored, record) if was_noted_again else outcome(stored, record)

        await self._rewrite(ended)

    async def _rewrite(self, write_of: Callable[[StoredDue, Record], Write]) -> None:
        """Does nothing once the work has been cancelled, or has passed to another tick."""

        async def attempt() -> None:
            record = await get(self.documents, self.record.key)
            if record and record.data.get("lease", {}).get("id") == self.work["lease"]["id"]:
                await self.documents.commit([write_of(due_in(record).copy(), record)])

        await retrying(attempt)
