"""What an ended turn leaves for the operator: its bill, and its log line."""

import time
from collections.abc import Sequence
from typing import Protocol

from storewright.ai.providers.usage import Usage
from storewright.ai.turns.records import StoredSession
from storewright.api.contracts.events import LastEvent, StepUsage
from storewright.logs import log_event
from storewright.storage.records import Put


class Biller(Protocol):
    async def admit(self, store_id: str) -> None:
        """Raises `no_credit` if the store may not spend."""
        ...

    def bill(
        self, store_id: str, subject: str, agent: str, at: float, steps: Sequence[StepUsage], *, own_key: bool
    ) -> list[Put]:
        """The bill is saved in the commit that ends the turn, which happens exactly once."""
        ...

    async def settle(self, store_id: str) -> None:
        """Take the store's saved bills out of its wallet."""
        ...


def bill_for(billing: Biller, session: StoredSession, usage: Usage) -> list[Put]:
    turn = session["turn"]
    own_key = bool(turn.get("credentialId"))
    return billing.bill(
        session["storeId"], session["subject"], turn["mode"], turn["started"], usage.steps, own_key=own_key
    )


def log_turn(session_id: str, session: StoredSession, ending: LastEvent) -> None:
    turn = session["turn"]
    usage = ending["usage"]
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
        input=usage["input"],
        output=usage["output"],
        cached=usage["cached"],
        costUsd=usage["costUsd"],
    )
