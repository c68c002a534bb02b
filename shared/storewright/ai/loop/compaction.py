"""Keeps a history within a budget, by having a cheap model summarise its oldest part."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal

from storewright.ai.loop.history import is_message, turn_start, without_superseded_reads
from storewright.ai.loop.pictures import without_pictures
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.prompts.rules import compose_rule
from storewright.ai.providers.types import Content, ModelDriver, ModelRequest
from storewright.jsontext import encode, size_of

BRIEF_MARK = "[compacted history]"
_CALL_CHARACTERS = 1500
_TEXT_CHARACTERS = 20_000
_TRANSCRIPT_CHARACTERS = 300_000


async def compact(
    setup: LoopSetup, state: ChatState, summariser: ModelDriver, budget: int
) -> Literal["fits", "compacted", "failed"]:
    """Shortens the history, between steps. It is untouched if the summary fails, or the signal fires."""
    if size_of(without_pictures(state.contents)) <= budget:
        return "fits"
    contents = without_superseded_reads(state.contents, setup.read_tools)
    cut = _cut(without_pictures(contents), budget)
    if cut is None:
        return "fits"
    old = contents[:cut]
    tail = contents[cut:]
    question: Content = {"role": "user", "parts": [{"text": _transcript(old)}]}
    request = ModelRequest(compose_rule("agent-summary"), [question], effort="minimal")
    step = await setup.signal.race(summariser.step(request, lambda kind, text: None))
    await setup.usage.add(step, "summary")
    brief = "".join(part.get("text", "") for part in step.parts if not part.get("thought")).strip()
    if step.stop != "end" or not brief:
        return "failed"
    summary: Content = {"role": "user", "parts": [{"text": f"{BRIEF_MARK}\n{brief}"}]}
    # A turn that is cut between steps keeps its own message, word for word.
    message = [] if is_message(tail[0]) else [old[turn_start(old)]]
    state.contents[:] = [summary, *message, *tail]
    return "compacted"


def _cut(contents: Sequence[Content], budget: int) -> int | None:
    """Where the verbatim tail starts: at a message if one leaves it small enough, else at a step."""
    before = [0, *accumulate(map(size_of, contents))]
    if before[-1] <= budget:
        return None
    # Never at a step's results. A cut that frees little would be made again at every step.
    places = [
        index
        for index, content in enumerate(contents)
        if (is_message(content) or content["role"] == "model") and before[index] >= budget // 4
    ]
    fitting = [index for index in places if before[-1] - before[index] <= budget // 2]
    for index in fitting:
        if is_message(contents[index]):
            return index
    if not places:
        return None
    cut = fitting[0] if fitting else places[-1]
    if is_message(contents[cut]):
        return cut
    kept_message = size_of(contents[turn_start(contents[:cut])])
    return cut if before[cut] - kept_message >= budget // 4 else None


def _transcript(contents: Sequence[Content]) -> str:
    text = "\n".join(line for content in contents for line in _lines(content))
    if len(text) > _TRANSCRIPT_CHARACTERS:
        # The start holds any earlier brief, and the end the latest state.
        text = f"{text[:_TEXT_CHARACTERS]}\n[…]\n{text[_TEXT_CHARACTERS - _TRANSCRIPT_CHARACTERS :]}"
    return f"<transcript>\n{text}\n</transcript>"


def _lines(content: Content) -> Iterator[str]:
    for part in content["parts"]:
        if call := part.get("functionCall"):
            yield f"CALL {call['name']} {encode(call['args']).decode()[:_CALL_CHARACTERS]}"
        elif result := part.get("functionResponse"):
            yield f"RESULT {result['name']} {encode(result['response']).decode()[:_CALL_CHARACTERS]}"
        elif part.get("text") and not part.get("thought"):
            speaker = "PERSON" if content["role"] == "user" else "AGENT"
            yield f"{speaker} {part['text'][:_TEXT_CHARACTERS]}"
