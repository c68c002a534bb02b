"""Whatever happens in a chat, each request that the loop makes is one that every provider accepts."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st

from storewright.ai.loop.abort import AbortError
from storewright.ai.loop.compaction import compact
from storewright.ai.loop.opening import open_to_continue, open_with_answer, open_with_message
from storewright.ai.loop.setup import Host, LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.loop.tool_loop import ToolLoop
from storewright.ai.providers.types import Step
from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.contracts.turns import CardAnswer
from storewright.api.rights import OPERATOR
from storewright.api.seam import StoreClient
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from tests.fakes.providers import Call, Reply, parts_from, problems_with


async def _pad(ctx, args: Shape):
    """Answers."""
    return {"text": "x" * 200}


TOOLS = {effect: tool(effect, effect)(_pad) for effect in ("read", "write", "destructive", "interactive")}
replies = st.builds(
    Reply,
    text=st.sampled_from(["", " ", "Some words."]),
    calls=st.lists(st.sampled_from([*TOOLS, "unknown"]).map(Call), max_size=3),
    thinking=st.sampled_from(["", "Hm."]),
)


@dataclass
class Run:
    opening: str
    provider: str
    # A reply, or a bad ending.
    steps: list
    # At which event the run is cut short, and how.
    cut_at: int
    cut: str


runs = st.builds(
    Run,
    st.sampled_from(["message", "message", "allow", "deny", "continue"]),
    st.sampled_from(["gemini", "anthropic"]),
    st.lists(replies | replies | st.sampled_from(["max_tokens", "refusal"]), min_size=1, max_size=4),
    st.integers(0, 14),
    st.sampled_from(["stop", "deadline", "death"]),
)


class Death(BaseException):
    pass


class Summariser:
    async def step(self, request, on_delta):
        assert problems_with(request.contents) == []
        return Step("end", [{"text": "A brief."}])


async def empty_store(path, body):
    if path == "/project/jobs/list":
        return {"jobs": []}
    raise ApiError("not_found", "There is no such document.", missing=body["path"])


class Play(Host):
    """The model and the host of one run."""

    model = "scripted"

    def __init__(self, run, state):
        self.run, self.state, self.steps, self.events = run, state, list(run.steps), 0
        context = ToolContext(StoreClient(empty_store, "shop"), OPERATOR)
        self.setup = LoopSetup(self, "", TOOLS, context, len(run.steps), emit=self.emit, host=self)

    async def step(self, request, on_delta):
        assert problems_with(request.contents, request.tools) == []
        reply = self.steps.pop(0)
        if isinstance(reply, str):
            return Step(reply)
        return Step("tool_use" if reply.calls else "end", parts_from(self.run.provider, reply))

    def emit(self, event):
        self.events += 1
        if self.events == self.run.cut_at and self.run.cut != "death":
            self.setup.signal.fire(resumable=self.run.cut == "deadline")

    async def before_write(self):
        if self.run.cut == "death" and self.events >= self.run.cut_at:
            raise Death

    async def before_step(self, setup, state):
        await compact(self.setup, self.state, Summariser(), 2500)

    async def play(self):
        opening, state = self.run.opening, self.state
        if opening == "message" or not state.contents:
            await open_with_message(self.setup, state, [{"text": "Please."}])
        elif opening == "continue" or not state.pending:
            open_to_continue(state)
        else:
            open_with_answer(self.setup, state, CardAnswer(callId=state.pending["callId"], value=opening))
        await ToolLoop(self.setup, state).run()


@settings(max_examples=150)
@given(st.lists(runs, min_size=2, max_size=7))
def test_every_request_is_accepted_by_every_provider(chat_runs):
    async def play():
        state = ChatState()
        for run in [*chat_runs, Run("message", "gemini", [Reply("Bye.")], 99, "stop")]:
            with suppress(AbortError, Death, ApiError):
                await Play(run, state).play()
        assert state.contents[-1]["parts"][0]["text"] == "Bye."

    asyncio.run(play())
