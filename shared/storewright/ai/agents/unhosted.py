"""One turn with no host: its caller keeps the history."""

from dataclasses import replace

from storewright.ai.agents.agent import Agent
from storewright.ai.agents.modes import CODE_AGENT
from storewright.ai.loop.abort import AbortError
from storewright.ai.loop.pictures import without_pictures
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.loop.tool_loop import Ending, ToolLoop
from storewright.api.contracts.events import TurnUsage
from storewright.api.contracts.turns import CardAnswer
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json


@frozen
class TurnOutcome:
    ending: Ending
    text: str
    usage: TurnUsage
    state: ChatState
    # Set if it wrote anything, even if its history is then dropped.
    change_id: str | None


async def run_turn(
    setup: LoopSetup,
    prior: ChatState,
    message: str | None = None,
    answer: CardAnswer | None = None,
    agent: Agent = CODE_AGENT,
    ctx: Json | None = None,
) -> TurnOutcome:
    """Runs one turn. It never changes `prior`, and an aborted turn returns that very history."""
    state = replace(prior, contents=list(prior.contents), notes=list(prior.notes))
    kept = state
    loop = ToolLoop(setup, state)
    try:
        setup.signal.check()
        await agent.open(setup, state, message, answer, ctx or {})
        ending = await loop.run()
        # With no host they are whole in the history, which the caller stores.
        state.contents[:] = without_pictures(state.contents)
    except AbortError as stop:
        ending = Ending("aborted", str(stop))
        kept = replace(prior, first_write_seen=state.first_write_seen)
    except ApiError as refusal:
        ending = Ending("error", refusal.code, refusal.message)
        kept = prior
    return TurnOutcome(
        ending, loop.text, setup.usage.report(), kept, state.change_id if state.written else None
    )
