"""What a task is, and how one is prepared, played and judged."""

from collections.abc import Callable
from dataclasses import dataclass, field

from storewright.content.templates.sanitize import plain_text
from tests.support.script import answer

_CARDS_ALLOWED = 5


@dataclass(frozen=True)
class Task:
    message: str
    # It looks only at the store, and gives what is wrong with it.
    judge: Callable
    # Documents to write first, by path.
    given: dict = field(default_factory=dict)
    # One solution that does the job, and one that only nearly does. Each is a list of tool calls, or an
    # `async def (call)` that makes its own and may return a reply.
    right: tuple | Callable = ()
    wrong: tuple | Callable = ()
    mode: str = "code"
    ctx: dict = field(default_factory=dict)
    # `await arrange(shop)` sets up what documents alone cannot.
    arrange: Callable | None = None
    # What the reply to a question must say.
    says: tuple = ()


def put(path, **values):
    return "updateStoreDocument", {"path": path, "values": values}


async def lacking(shop, address, *texts):
    page = await shop.api("/project/render", address=address)
    shown = plain_text(page["html"]).lower()
    faults = [f"{address}: {finding['message']}" for finding in page["findings"]]
    return faults + [f"{address} does not say {text!r}" for text in texts if text.lower() not in shown]


async def prepare(shop, task):
    for path, values in task.given.items():
        await shop.write(path, values)
    if task.arrange:
        await task.arrange(shop)
    await shop.ok("publishSite")


async def play(solution, call):
    """Makes the solution's calls with `await call(name, args)`, and gives its reply."""
    if callable(solution):
        return await solution(call) or ""
    for name, args in solution:
        await call(name, args)
    return ""


async def faults_of(shop, task, reply):
    unsaid = [f"the reply does not say {text!r}" for text in task.says if text.lower() not in reply.lower()]
    return await task.judge(shop) + unsaid


async def attempt(shop, task, model=None):
    """What is wrong once an agent has tried it, and what the try cost."""
    await prepare(shop, task)
    turn = await shop.turn(task.message, mode=task.mode, ctx=task.ctx, model=model, approval={"mode": "auto"})
    text = turn.text
    cost = turn.ending["usage"]["costUsd"]
    # A large job asks first, and the person who set it says yes.
    for _ in range(_CARDS_ALLOWED):
        if turn.ending.get("status") != "paused" or turn.card["kind"] != "confirm":
            break
        turn = await shop.turn(**answer(turn, "allow"), model=model, approval={"mode": "auto"})
        text += turn.text
        cost += turn.ending["usage"]["costUsd"]
    ending = turn.ending
    unfinished = [] if ending.get("status") == "done" else [ending.get("message") or ending["status"]]
    return unfinished + await faults_of(shop, task, text), cost
