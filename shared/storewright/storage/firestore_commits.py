"""Sends one commit to Firestore, and learns what became of it even when its answer is lost.

Each sending also creates a marker, a document with a random name. After a failure the marker tells
whether the commit was applied, whatever others have written since. If the commit may still be on its
way, we create its marker ourselves, as void: then it can never be applied, and is safe to send again.

A record that was only read is guarded by a `verify` write, as in Firebase's web and mobile SDKs. It changes
nothing, and leaves no lock if this process dies. Only a transaction can guard a query. One also takes the
place of `verify` if that is ever refused, since the published protos leave it out.
"""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Any, NamedTuple

from google.api_core import exceptions
from google.cloud.firestore_v1.types import Write

from storewright.errors import ApiError
from storewright.storage.layout import document_id
from storewright.storage.records import Contended, TooLarge, pause

_TRIES = 12
_PATIENCE_SECONDS = 60
_MARKER_LIFE = timedelta(days=1)
_ROLLBACK_SECONDS = 5
# A guard needs a document's update time alone, so it asks for one small field.
_SMALL_FIELD = ["format"]
# How field 5 of a write, `verify`, starts on the wire.
_VERIFY_TAG = b"\x2a"
_LOST_RACE = (exceptions.AlreadyExists, exceptions.FailedPrecondition, exceptions.NotFound)
_NO_ANSWER = (exceptions.ServerError, exceptions.Cancelled, exceptions.RetryError)
_TRANSIENT = (*_NO_ANSWER, exceptions.Aborted, exceptions.ResourceExhausted)
_TOO_LARGE = re.compile(r"too (big|large|many)|exceeds (the )?(limit|maximum)", re.IGNORECASE)
_TRANSACTION_ENDED = re.compile(r"transaction.*(expired|invalid|closed)", re.IGNORECASE)

_log = logging.getLogger(__name__)


class Expectations(NamedTuple):
    """A commit's guards, in Firestore's terms."""

    # The update time of each document by its full name; None if it must not exist.
    documents: Mapping[str, Any]
    # Each query, with the update times of its matches in order.
    matches: Sequence[tuple[Any, list[tuple[str, Any]]]]
    counts: Sequence[tuple[Any, int]]


async def commit_once(client: Any, writes: Sequence[Any], expected: Expectations) -> Any:
    """Applies the writes exactly once, and returns the update time that they gave their documents."""
    for tried in _tries():
        with named_failures():
            if updated := await _send(client, writes, expected):
                return updated
        await pause(tried)
    raise ApiError("unavailable", "The database is busy or did not answer. Nothing was saved; try again.")


async def _send(client: Any, writes: Sequence[Any], expected: Expectations) -> Any:
    verifying = [_verify(name, updated) for name, updated in expected.documents.items()]
    try:
        return await _Sending(client, [*writes, *verifying], expected._replace(documents={})).run()
    except (exceptions.InvalidArgument, exceptions.PermissionDenied) as error:
        if not verifying:
            raise
        _log.warning("Firestore refused a commit, which is sent again as a transaction: %s", error.message)
    return await _Sending(client, writes, expected).run()


def _verify(name: str, updated: Any) -> Any:
    """The SDK has no name for the field, but passes it on. It is encoded as `delete` is, but for its tag."""
    write = Write.deserialize(_VERIFY_TAG + Write.serialize(Write(delete=name))[1:])
    write.current_document = {"update_time": updated} if updated else {"exists": False}
    return write


def _tries() -> Iterator[int]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    return takewhile(lambda _: time.monotonic() < deadline, range(_TRIES))


@contextmanager
def named_failures() -> Iterator[None]:
    """Turns the SDK's errors into ones that a caller can act on."""
    try:
        yield
    except _TRANSIENT as error:
        raise ApiError("unavailable", "The database did not answer. Try again.") from error
    except exceptions.InvalidArgument as error:
        _log.warning("Firestore refused a request: %s", error.message)
        raise ApiError(
            "invalid", "The database cannot take a name or a value in this request. Nothing was saved."
        ) from error


class _Sending:
    def __init__(self, client: Any, writes: Sequence[Any], expected: Expectations) -> None:
        self._client = client
        self._writes = writes
        self._expected = expected
        self._marker = client.document("shelves", document_id(""), "commits", secrets.token_hex(16))
        self._transaction = client.transaction()

    async def run(self) -> Any:
        """Returns the update time, or None if this sending came to nothing and another may succeed."""
        try:
            documents, matches, counts = self._expected
            if (documents or matches or counts) and not await self._check():
                return None
            return await self._commit()
        finally:
            await asyncio.shield(self._release())

    async def _check(self) -> bool:
        """Reads in a transaction, whose shared locks keep what it saw so until the commit."""
        try:
            await self._begin_and_check_documents()
            for query, versions in self._expected.matches:
                found = await query.select(["id"]).get(transaction=self._transaction)
                if [(snapshot.get("id"), snapshot.update_time) for snapshot in found] != versions:
                    raise Contended
            for query, count in self._expected.counts:
                if (await query.count().get(transaction=self._transaction))[0][0].value != count:
                    raise Contended
        except _TRANSIENT:
            return False
        except exceptions.InvalidArgument as error:
            if not _TRANSACTION_ENDED.search(error.message):
                raise
            return False
        return True

    async def _begin_and_check_documents(self) -> None:
        documents = self._expected.documents
        if not documents:
            self._transaction._id = (await self._call("begin_transaction", {})).transaction
            return
        # The SDK's own transaction would spend a round trip on beginning.
        request = {
            "documents": list(documents),
            "mask": {"field_paths": _SMALL_FIELD},
            "new_transaction": {"read_write": {}},
        }
        found: dict[str, Any] = {}
        async for answer in await self._call("batch_get_documents", request):
            if answer.transaction:
                self._transaction._id = answer.transaction
            if answer.missing:
                found[answer.missing] = None
            elif "found" in answer:
                found[answer.found.name] = answer.found.update_time
        if found != documents:
            raise Contended

    async def _commit(self) -> Any:
        marking = self._client.batch()
        marking.create(self._marker, _marker_fields(void=False))
        request = {"writes": [*marking._write_pbs, *self._writes], "transaction": self._transaction.id}
        try:
            # Left to itself, the SDK resends, and reports the resend's failed precondition.
            answer = await self._call("commit", request, retry=None)
        except (*_LOST_RACE, *_TRANSIENT, exceptions.InvalidArgument) as error:
            await self._release()
            return await self._outcome(error)
        self._transaction._id = None
        return answer.write_results[0].update_time

    async def _outcome(self, error: Exception) -> Any:
        # After a refusal too, since a proxy on the way may have sent the commit twice.
        marker = await self._final_marker(may_be_on_its_way=isinstance(error, _NO_ANSWER))
        if marker.exists and not marker.get("void"):
            return marker.update_time
        if isinstance(error, _LOST_RACE):
            raise Contended from error
        is_refusal = isinstance(error, exceptions.InvalidArgument)
        if (is_refusal or isinstance(error, exceptions.ResourceExhausted)) and _TOO_LARGE.search(str(error)):
            raise TooLarge(
                "This write is too large for the database. Nothing of it was saved. Send less at a time."
            ) from error
        if is_refusal and not _TRANSACTION_ENDED.search(str(error)):
            raise error
        return None

    async def _final_marker(self, *, may_be_on_its_way: bool) -> Any:
        for tried in _tries():
            with suppress(*_TRANSIENT):
                if may_be_on_its_way:
                    with suppress(exceptions.AlreadyExists):
                        await self._marker.create(_marker_fields(void=True), retry=None)
                return await self._marker.get(retry=None)
            await pause(tried)
        raise ApiError(
            "unavailable",
            "The database stopped answering, so this write may or may not be saved. Check, then try again.",
        )

    async def _release(self) -> None:
        transaction_id = self._transaction.id
        self._transaction._id = None
        if transaction_id:
            # If this fails, the transaction has ended already, or will time out.
            with suppress(exceptions.GoogleAPIError):
                request = {"transaction": transaction_id}
                await self._call("rollback", request, retry=None, timeout=_ROLLBACK_SECONDS)

    async def _call(self, method: str, request: dict[str, Any], **options: Any) -> Any:
        client = self._client
        return await getattr(client._firestore_api, method)(
            request={"database": client._database_string, **request}, metadata=client._rpc_metadata, **options
        )


def _marker_fields(*, void: bool) -> dict[str, Any]:
    return {"void": void, "expires": datetime.now(UTC) + _MARKER_LIFE}
