"""Learns from the commits themselves why a call needs a card."""

from dataclasses import replace

from storewright.ai.loop.commit_watch import CommitWatch
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.ai.tools.kit.dispatch import result_of
from storewright.api.gate import Reason


async def rehearse(
    setup: LoopSetup, state: ChatState, call: OpenCall, keep_as: str | None = None
) -> list[Reason]:
    """Runs the call with nothing saved. If it fails, the real run says why."""
    tool = setup.tools[call.name]
    context = setup.context_for(state, call)
    gate = context.store.ticket.gate
    if gate is None or not tool.rehearsable:
        return []
    store = context.store.with_ticket(gate=gate.model_copy(update={"rehearsal": True, "keep_as": keep_as}))
    watch = CommitWatch(replace(context, store=store))
    await setup.signal.race(result_of(setup.tools, watch.context, tool.name, call.args))
    return watch.reasons
