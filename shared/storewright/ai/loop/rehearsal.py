"""Learns from the commits themselves why a call needs a card."""

from dataclasses import replace

from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.ai.tools.kit.dispatch import result_of
from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.gate import NEEDS_APPROVAL, Reason
from storewright.errors import ApiError
from storewright.jsontext import Json


class ReasonCollector:
    """Its `context` notes the reasons of each commit on their way to the tool, which may swallow them."""

    def __init__(self, context: ToolContext) -> None:
        self._api = context.store.api
        self.context = replace(context, store=replace(context.store, api=self._call))
        self.reasons: list[Reason] = []

    async def _call(self, route: str, body: Json) -> Json:
        try:
            answer = await self._api(route, body)
        except ApiError as error:
            if error.code == NEEDS_APPROVAL:
                self.reasons += map(Reason.parse, error.details["reasons"])
            raise
        if body.get("gate"):
            self.reasons += map(Reason.parse, answer.pop("reasons", ()))
        return answer


async def rehearse(setup: LoopSetup, state: ChatState, call: OpenCall) -> list[Reason]:
    """Runs the call with nothing saved. If it fails, the real run says why."""
    tool, context = setup.tools[call.call["name"]], setup.context_for(state, call)
    gate = context.store.ticket.gate
    if gate is None or not tool.rehearsable:
        return []
    store = context.store.with_ticket(gate=gate.model_copy(update={"rehearsal": True}))
    collector = ReasonCollector(replace(context, store=store))
    await setup.signal.race(result_of(setup.tools, collector.context, tool.name, call.call["args"]))
    return collector.reasons
