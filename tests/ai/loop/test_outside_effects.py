"""A call that acts outside the store has no receipt, so it is never run twice on a guess."""

import asyncio
import copy

import pytest

from storewright.ai.agents.unhosted import run_turn
from storewright.ai.loop.abort import AbortError
from storewright.ai.loop.opening import open_with_message
from storewright.ai.loop.setup import Host
from storewright.ai.loop.state import ChatState
from storewright.ai.loop.tool_loop import ToolLoop
from storewright.ai.tools.kit.tool import tool
from storewright.api.shapes import Shape
from tests.fakes.providers import Call, Reply
from tests.support.script import errors, step
from tests.support.waiting import until


class Parcel(Shape):
    to: str


@pytest.fixture
def sent():
    return []


@pytest.fixture
def send(sent):
    @tool("send", "write", outside_effects=True)
    async def send(ctx, args: Parcel):
        """Never answers for Oslo."""
        sent.append(args.to)
        if args.to == "Oslo":
            await ctx.turn.race(asyncio.Event().wait())
        return {}

    return send


class Saving(Host):
    def __init__(self):
        self.state, self.saved = ChatState(), None

    async def save(self):
        self.saved = copy.deepcopy(self.state)


@pytest.fixture
async def cut_short(make_setup, fake, send, sent):
    """The host of a turn that was stopped during the second of three calls."""
    fake.play(step(*(Call("send", {"to": to}) for to in ("Lyon", "Oslo", "Riga"))), Reply("I will check."))
    host = Saving()
    setup = make_setup(send, host=host)
    await open_with_message(setup, host.state, [{"text": "Go"}])
    running = asyncio.create_task(ToolLoop(setup, host.state).run())
    await until(lambda: "Oslo" in sent)
    setup.signal.fire()
    with pytest.raises(AbortError):
        await running
    return host


@pytest.mark.parametrize(
    ("message", "last", "parcels"),
    [(None, None, ["Lyon", "Oslo", "Riga"]), ("Hm?", "not_run", ["Lyon", "Oslo"])],
)
async def test_after_a_death_its_outcome_is_unknown(
    cut_short, make_setup, fake, send, sent, message, last, parcels
):
    await run_turn(make_setup(send), cut_short.saved, message)
    assert (errors(fake.requests[-1].results), sent) == ([None, "outcome_unknown", last], parcels)


async def test_after_a_stop_the_model_is_told_of_it(cut_short, make_setup, fake, send):
    await run_turn(make_setup(send), cut_short.state, "Hm?")
    told = "".join(fake.requests[-1].user_texts)
    assert [city in told for city in ("Lyon", "Oslo", "Riga")] == [True, True, False]
