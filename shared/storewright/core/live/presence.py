"""Who is in which document. One record holds a space's tabs, so that a poll reads them all at once."""

import time
from typing import TypedDict, cast

from storewright.api.contracts.live import PollBody, PresentPerson
from storewright.core.calls import Call
from storewright.core.space import Space
from storewright.ids import digest
from storewright.storage.records import Contended, Key, Put, Record, get, retrying

# A tab that has not polled for this long has gone. It is written again once half of that has passed.
PRESENT_SECONDS = 90
_MAX_TABS = 200


class _Tab(TypedDict):
    subject: str
    path: str
    field: str | None
    until: float


def presence_key(space: Space) -> Key:
    return space.shelf("presence").key("tabs")


async def others_present(call: Call, body: PollBody, record: Record | None) -> list[PresentPerson]:
    """Notes where the caller's tab is, and returns where the others are."""
    tab_id = digest(call.caller.subject, body.tab)[:20]
    if body.tab:
        try:
            await _note(call, body, tab_id, record)
        except Contended:
            key = presence_key(Space(body.store_id, body.env))

            async def again() -> None:
                await _note(call, body, tab_id, await get(call.documents, key))

            await retrying(again)
    others = []
    for other_id, tab in _tabs_in(record).items():
        if other_id != tab_id:
            is_own = tab["subject"] == call.caller.subject
            person = PresentPerson(subject=tab["subject"], own=is_own, path=tab["path"])
            if tab["field"]:
                person["field"] = tab["field"]
            others.append(person)
    return others


def _tabs_in(record: Record | None) -> dict[str, _Tab]:
    tabs = cast(dict[str, _Tab], record.data) if record else {}
    return {tab_id: tab for tab_id, tab in tabs.items() if tab["until"] > time.time()}


async def _note(call: Call, body: PollBody, tab_id: str, record: Record | None) -> None:
    now = time.time()
    tabs = _tabs_in(record)
    noted = tabs.pop(tab_id, None)
    if body.at is None:
        if noted is None:
            return
    elif len(tabs) >= _MAX_TABS:
        return
    else:
        is_there = noted is not None and (noted["path"], noted["field"]) == (body.at.path, body.at.field)
        if noted and is_there and noted["until"] > now + PRESENT_SECONDS / 2:
            return
        tabs[tab_id] = _Tab(
            subject=call.caller.subject, path=body.at.path, field=body.at.field, until=now + PRESENT_SECONDS
        )
    key = presence_key(Space(body.store_id, body.env))
    await call.documents.commit([Put(key, dict(tabs), record, expires=now + PRESENT_SECONDS)])
