"""Receipts: a write's answer, saved with the write, so that repeating it changes nothing."""

import time
from collections.abc import Mapping
from typing import TypedDict, cast

from storewright.api.contracts.route import A, WriteBody
from storewright.api.rights import Caller
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import digest, new_id
from storewright.storage.records import Key, Put, Record

KEPT_SECONDS = 30 * 24 * 3600
_PURGED = "purged"


class _StoredReceipt(TypedDict):
    fingerprint: str
    answer: Mapping[str, object]


def receipt_key(space: Space, subject: str, idempotency_key: str) -> Key:
    return space.shelf("receipts").key(digest(subject, idempotency_key))


@frozen
class Receipt:
    key: Key
    fingerprint: str
    replay_only: bool

    @classmethod
    def of(cls, caller: Caller, body: WriteBody) -> "Receipt":
        # A write with no key gets one too: a commit whose answer was lost is then not made twice.
        key = receipt_key(
            Space(body.store_id, body.env), caller.subject, body.idempotency_key or new_id("once")
        )
        # By the fields' own names: renaming one would make a repeat look like a different call.
        request = body.model_dump(mode="json", exclude=set(WriteBody.model_fields))
        return cls(key, body.fingerprint or digest(request), body.replay_only)

    async def earlier_answer(self, view: View, answer: type[A]) -> A | None:
        """The route's own answer, as it was saved; None if this is the first call."""
        record = await view.record(self.key)
        if record is None:
            if self.replay_only:
                raise ApiError(
                    "not_run", "This call was interrupted before it finished. Repeat it if still needed."
                )
            return None
        stored = cast(_StoredReceipt, record.data)
        if stored["fingerprint"] == _PURGED:
            raise ApiError("conflict", "This call was made before, and what it wrote has been purged since.")
        if stored["fingerprint"] != self.fingerprint:
            raise ApiError("conflict", "This idempotency key was used for a different call. Use a new key.")
        return cast(A, dict(stored["answer"]))

    def saving(self, answer: Mapping[str, object]) -> Put:
        stored = _StoredReceipt(fingerprint=self.fingerprint, answer=answer)
        return Put(self.key, dict(stored), expires=time.time() + KEPT_SECONDS)


def purged_receipt(receipt: Record) -> Put:
    """Drops the answer, and keeps the key used: a late repeat must not write the purged thing again."""
    stored = _StoredReceipt(fingerprint=_PURGED, answer={})
    return Put(receipt.key, dict(stored), receipt, expires=time.time() + KEPT_SECONDS)
