"""What an ended turn leaves for the operator: its bill, and its log line."""

import time
from collections.abc import Sequence
from typing import Protocol

from storewright.ai.providers.usage import Usage
from storewright.jsontext import Json
from storewright.logs import log_event
from storewright.storage.records import Put


class Billing(Protocol):
    async def admit(self, store_id: str) -> None:
        """Raises `no_credit` if the store may not spend."""
        ...

    def bill(self, store_id: str, subject: str, agent: str, at: float, steps: Sequence[Json]) -> list[Put]:
        """To be saved in the commit that ends the turn, which happens exactly once."""
        ...

    async def settle(self, store_id: str) -> None:
        """Take the store's saved bills out of its wallet."""
        ...


def bill_for(billing: Billing, session: Json, usage: Usage) -> list[Put]:
    turn = session["turn"]
    steps = [dict(step) for step in usage.steps]
    if turn.get("credentialId"):
        steps = [{**step, "ownKey": True} for step in steps]
    return billing.bill(session["storeId"], session["subject"], turn["mode"], turn["started"], steps)


def log_turn(session_id: str, session: Json, ending: Json) -> None:
    turn, usage = session["turn"], ending["usage"]
    log_event(
        "turn",
        storeId=session["storeId"],
        env=session["env"],
        sessionId=session_id,
        turnId=turn["id"],
        changeId=ending.get("changeId"),
        mode=turn["mode"],
        model=turn["model"],
        status=ending.get("status", "error"),
        error=ending.get("error"),
        steps=len(usage["steps"]),
        ms=round((time.time() - turn["started"]) * 1000),
        **{key: usage[key] for key in ("input", "output", "cached", "costUsd")},
    )
