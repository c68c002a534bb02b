"""The install's own due work. It shows that the tick runs, and notes the kinds that every store has."""

from contextlib import suppress

from storewright.core.calls import Call
from storewright.core.due.kinds import KINDS
from storewright.core.due.records import NO_STORE, Due, due_key, due_put, save_args
from storewright.core.space import STORES
from storewright.jsontext import Json
from storewright.storage.records import Contended, DocumentStore, Query, get, retrying

ROUNDS = due_key("rounds", NO_STORE, "")
ROUND_SECONDS = 300
_STORES_EVERY_SECONDS = 3600
_STORES_AT_ONCE = 50


def _kinds_for_every_store() -> list[str]:
    return [name for name, kind in KINDS.items() if kind.for_every_store]


async def begin_rounds(documents: DocumentStore, now: float) -> None:
    """Notes the rounds, unless they are under way with this version's kinds."""
    record = await get(documents, ROUNDS)
    kinds = _kinds_for_every_store()
    if record is None or record.data["at"] is None or record.data["args"]["kinds"] != kinds:
        # Another tick has just done the same.
        with suppress(Contended):
            await documents.commit([due_put("rounds", NO_STORE, now, {"kinds": kinds}, "", record)])


async def handle(call: Call, due: Due) -> float:
    args: Json = due.args | {"ran": due.now}
    if due.now - args.get("storesSeen", 0) >= _STORES_EVERY_SECONDS:
        while not due.is_out_of_time:
            stores = await call.documents.query(
                Query(STORES, low=args.pop("from", None), limit=_STORES_AT_ONCE + 1)
            )
            await _note_missing(call.documents, [store.key.id for store in stores[:_STORES_AT_ONCE]], due.now)
            if len(stores) <= _STORES_AT_ONCE:
                args["storesSeen"] = due.now
                break
            args["from"] = stores[-1].key.id
    await save_args(call.documents, due, args)
    return due.now if "from" in args else due.now + ROUND_SECONDS


async def _note_missing(documents: DocumentStore, store_ids: list[str], now: float) -> None:
    puts = [
        due_put(kind, store_id, now, {}, "") for store_id in store_ids for kind in _kinds_for_every_store()
    ]

    async def attempt() -> None:
        found = await documents.get_many([put.key for put in puts])
        if missing := [put for put, record in zip(puts, found, strict=True) if record is None]:
            await documents.commit(missing)

    await retrying(attempt)
