"""Ends a turn whose instance has died. Whoever first sees the lapsed lease does it."""

from datetime import UTC, datetime

from storewright.ai.providers.usage import Usage
from storewright.ai.turns.billing import Biller, bill_for, log_turn
from storewright.ai.turns.events import Event, batch_put, first_id, stored_events
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.sessions import (
    as_ended,
    ended_turn_put,
    find_session,
    has_lapsed,
    session_in,
    session_put,
)
from storewright.api.contracts.events import DoneEvent
from storewright.api.rights import Caller
from storewright.storage.records import DocumentStore, Record, retrying


async def current_session(hosting: Hosting, caller: Caller, env: str, session_id: str) -> Record:
    """The caller's session, with its turn marked as interrupted if the lease has lapsed."""

    async def attempt() -> Record:
        record = await find_session(hosting.documents, caller, env, session_id)
        if has_lapsed(session_in(record)):
            return await interrupt(hosting.documents, hosting.billing, record)
        return record

    return await retrying(attempt)


async def interrupt(documents: DocumentStore, billing: Biller, record: Record) -> Record:
    """Raises `Contended` if the holder, or another reader, wrote first."""
    session_id = record.key.id
    session = session_in(record)
    turn = session["turn"]
    state = session["state"]
    stored = await stored_events(documents, session_id, turn["number"], 0)
    usage = Usage(datetime.fromtimestamp(turn["started"], UTC), turn["usage"])
    ending: DoneEvent = {"type": "done", "status": "interrupted", "usage": usage.report()}
    if state["written"] or not turn["inStep"]:
        ending["changeId"] = state["changeId"]
    # A live client may have seen events that were never stored, so these take the turn's highest ids.
    last_id = first_id(turn["number"] + 1) - 2
    closing = [Event(last_id, ending)]
    if turn["inStep"]:
        closing.insert(0, Event(last_id - 1, {"type": "reset"}))
    stored_through = stored[-1].id if stored else first_id(turn["number"]) - 1
    written = await documents.commit(
        [
            session_put(session_id, {**session, "turn": as_ended(turn, ending)}, record),
            batch_put(session_id, closing, stored_through),
            ended_turn_put(session_id, turn, [*stored, *closing], ending, last_id),
            *bill_for(billing, session, usage),
        ]
    )
    log_turn(session_id, session, ending)
    await billing.settle(session["storeId"])
    return written[0]
