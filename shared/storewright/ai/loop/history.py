"""Pure functions over a chat's history. None alters a content; a changed one is a new object."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from storewright.ai.providers.types import Content, FunctionCall, FunctionResponse, Part
from storewright.ai.tools.finding import call_meant
from storewright.ai.tools.kit.tool import Exchange
from storewright.ids import digest
from storewright.jsontext import Json

SUPERSEDED: Json = {"ok": True, "superseded": "The same read was made again later; use that result."}


class AnsweredCall(NamedTuple):
    """A call whose result is the part `place` of the content `content_index`."""

    content_index: int
    place: int
    call: FunctionCall
    result: Json

    @property
    def exchange(self) -> Exchange:
        return Exchange(*call_meant(self.call["name"], self.call["args"]), self.result)


def calls_in(content: Content) -> list[FunctionCall]:
    return [part["functionCall"] for part in content["parts"] if "functionCall" in part]


def responses_in(content: Content) -> list[FunctionResponse]:
    return [part["functionResponse"] for part in content["parts"] if "functionResponse" in part]


def is_message(content: Content) -> bool:
    """Whether this is the person speaking, and not a step's results."""
    return content["role"] == "user" and not responses_in(content)


def open_step(contents: Sequence[Content]) -> int | None:
    """The index of the last model step, if any of its calls has no result yet."""
    answered = len(responses_in(contents[-1])) if contents else 0
    index = len(contents) - (2 if answered else 1)
    return index if index >= 0 and len(calls_in(contents[index])) > answered else None


def response_part(call: FunctionCall, result: Json) -> Part:
    response: FunctionResponse = {"name": call["name"], "response": result}
    if "id" in call:
        response["id"] = call["id"]
    return {"functionResponse": response}


def answered_calls(contents: Sequence[Content], start: int = 0) -> Iterator[AnsweredCall]:
    for index in range(start + 1, len(contents)):
        calls = calls_in(contents[index - 1])
        responses = responses_in(contents[index])
        for place, (call, response) in enumerate(zip(calls, responses, strict=False)):
            yield AnsweredCall(index, place, call, response["response"])


def without_thoughts(contents: Sequence[Content]) -> list[Content]:
    return [_without_thought(content) for content in contents]


def _without_thought(content: Content) -> Content:
    parts = [part for part in content["parts"] if not part.get("thought")]
    if len(parts) == len(content["parts"]):
        return content
    return {"role": content["role"], "parts": parts}


def without_superseded_reads(contents: Sequence[Content], read_tools: Collection[str]) -> list[Content]:
    """Stubs each read that was later repeated, successfully, with the same arguments."""
    trimmed = list(contents)
    repeated: set[str] = set()
    for index, place, call, result in reversed(list(answered_calls(contents))):
        name, args = call_meant(call["name"], call["args"])
        if name in read_tools and result.get("ok") and result != SUPERSEDED:
            identity = digest(name, args)
            if identity in repeated:
                parts = list(trimmed[index]["parts"])
                parts[place] = response_part(call, SUPERSEDED)
                trimmed[index] = {"role": "user", "parts": parts}
            repeated.add(identity)
    return trimmed


def turn_start(contents: Sequence[Content]) -> int:
    """The index of the person's last message."""
    return next((index for index in reversed(range(len(contents))) if is_message(contents[index])), 0)
