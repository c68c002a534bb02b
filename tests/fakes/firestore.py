"""Firestore as it really behaves: a gRPC server before the emulator, which the real SDK talks to.

It refuses the commits that Google's "Usage and limits" and "Storage size calculations" rule out, and the
emulator lets through. On cue it loses a commit's answer, delays the commit or aborts it.
"""

from collections import deque
from contextlib import asynccontextmanager

import grpc
from google.cloud.firestore_v1 import types

from tests.support.indexes import DECLARED

_SERVICE = "/google.firestore.v1.Firestore/"
_STREAMS = ("BatchGetDocuments", "RunQuery", "RunAggregationQuery")
_ANY_SIZE = [("grpc.max_receive_message_length", -1), ("grpc.max_send_message_length", -1)]
_OWNER = [("authorization", "Bearer owner")]
MIB = 2**20


class Refusal(Exception):
    def __init__(self, code, message):
        self.code = grpc.StatusCode[code]
        self.message = message


def fails(code, message="Try again."):
    """The commit is not applied."""

    async def fault(apply):
        raise Refusal(code, message)

    return fault


def loses_answer(meanwhile=None, code="UNAVAILABLE"):
    """The commit is applied, and `meanwhile` runs before its sender hears anything."""

    async def fault(apply):
        await apply()
        if meanwhile:
            await meanwhile()
        raise Refusal(code, "Connection reset.")

    return fault


async def arrives_twice(apply):
    await apply()
    return await apply()


class StrictFirestore(grpc.GenericRpcHandler):
    def __init__(self, channel):
        self._channel = channel
        self.host = ""
        self._faults = deque()
        self.largest_commit = 0
        self.refused = []
        self.calls = []
        self.is_down = False
        self.refuses_verify = False

    def on_commit(self, *faults, kind=None):
        """Each fault takes the place of one commit that writes a record of this kind, or of any."""
        self._faults.extend((kind, fault) for fault in faults)

    @property
    def faults_left(self):
        return len(self._faults)

    def service(self, details):
        method = details.method.removeprefix(_SERVICE)
        self.calls.append(method)

        async def unary(request, context):
            try:
                return await (self._commit(request) if method == "Commit" else self._ask(method, request))
            except Refusal as refusal:
                await context.abort(refusal.code, refusal.message)

        async def stream(request, context):
            try:
                async for answer in self._channel.unary_stream(details.method)(request, metadata=_OWNER):
                    yield answer
            except grpc.aio.AioRpcError as error:
                await context.abort(error.code(), error.details())

        if method in _STREAMS:
            return grpc.unary_stream_rpc_method_handler(stream)
        return grpc.unary_unary_rpc_method_handler(unary)

    async def _ask(self, method, request):
        try:
            return await self._channel.unary_unary(_SERVICE + method)(request, metadata=_OWNER)
        except grpc.aio.AioRpcError as error:
            raise Refusal(error.code().name, error.details()) from None

    async def _commit(self, raw):
        if self.is_down:
            raise Refusal("UNAVAILABLE", "No connection.")
        request = types.CommitRequest.pb().FromString(raw)
        # A write that only verifies has no operation that the published protos know.
        writes = [write for write in request.writes if write.WhichOneof("operation")]
        if self.refuses_verify and len(writes) < len(request.writes):
            raise Refusal("INVALID_ARGUMENT", "A write must have an operation.")
        names = [write.delete or write.update.name for write in writes]
        if problem := self._problem(writes, await self._stored(request.database, names)):
            self.refused.append(problem)
            raise Refusal("INVALID_ARGUMENT", problem)
        kinds = {name.split("/")[-2] for name in names} - {"commits"}
        if kinds and self._faults and self._faults[0][0] in (None, *kinds):
            return await self._faults.popleft()[1](lambda: self._ask("Commit", raw))
        return await self._ask("Commit", raw)

    async def _stored(self, database, names):
        request = types.BatchGetDocumentsRequest.pb()(database=database, documents=names)
        answers = self._channel.unary_stream(_SERVICE + "BatchGetDocuments")(
            request.SerializeToString(), metadata=_OWNER
        )
        parse = types.BatchGetDocumentsResponse.pb().FromString
        return {(found := parse(answer).found).name: found.fields async for answer in answers}

    def _problem(self, writes, stored):
        total = 0
        for write in writes:
            name = write.delete or write.update.name
            path = name.split("/")[5:]
            old = stored.get(name, {})
            new = {} if write.delete else write.update.fields
            entries = _index_entries(path, new)
            if any(len(segment.encode()) > 1500 for segment in path):
                return "The key path element name is longer than 1500 bytes."
            if len(entries) > 40_000:
                return "too many index entries for entity"
            if sum(entries.values()) > 8 * MIB:
                return "Index entries are too large."
            total += _name_size(path) + _fields_size(old if write.delete else new) + 32
            changed = entries.items() ^ _index_entries(path, old).items()
            total += sum(size for _, size in changed)
        self.largest_commit = max(self.largest_commit, total)
        return "Transaction too big. Decrease transaction size." if total > 10 * MIB else None


def _text_size(text):
    return len(text.encode()) + 1


def _name_size(path):
    return sum(map(_text_size, path)) + 16


def _fields_size(fields):
    return sum(_text_size(name) + _value_size(value) for name, value in fields.items())


def _value_size(value):
    match value.WhichOneof("value_type"):
        case "string_value":
            return _text_size(value.string_value)
        case "array_value":
            return sum(map(_value_size, value.array_value.values))
        case "map_value":
            return _fields_size(value.map_value.fields) + 32
        case "null_value" | "boolean_value":
            return 1
    return 8


def _index_entries(path, fields):
    """The size of each entry, by its index and value. Only what `infra/` declares is indexed."""
    indexed = [name for name in DECLARED.get(path[-2], ("ix", "terms")) if name in fields]
    entries = []
    if "ix" in indexed:
        for name, value in fields["ix"].map_value.fields.items():
            entries += [(f"ix.{name}", order, value.string_value) for order in ("ascending", "descending")]
    if "terms" in indexed:
        entries += [("terms", "contains", value.string_value) for value in fields["terms"].array_value.values]
    names = _name_size(path) + _name_size(path[:-2]) + 32
    return {entry: names + _text_size(entry[0]) + min(_text_size(entry[2]), 1500) for entry in entries}


@asynccontextmanager
async def strict_firestore(emulator):
    async with grpc.aio.insecure_channel(emulator, options=_ANY_SIZE) as channel:
        strict = StrictFirestore(channel)
        server = grpc.aio.server(handlers=[strict], options=_ANY_SIZE)
        strict.host = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        await server.start()
        try:
            yield strict
        finally:
            await server.stop(None)
