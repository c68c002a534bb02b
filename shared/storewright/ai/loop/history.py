"""Pure functions over a chat's history. None alters a content; a changed one is a new object."""

from collections.abc import Collection, Iterator, Sequence

from storewright.ai.providers.types import Content, FunctionCall, FunctionResponse, Part
from storewright.ids import digest
from storewright.jsontext import Json

SUPERSEDED: Json = {"ok": True, "superseded": "The same read was made again later; use that result."}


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


def exchanges(contents: Sequence[Content], start: int = 0) -> Iterator[tuple[int, int, FunctionCall, Json]]:
    """Each answered call, with the index of its result's content and the result's place in it."""
    for index in range(start + 1, len(contents)):
        if responses := responses_in(contents[index]):
            for place, (call, response) in enumerate(
                zip(calls_in(contents[index - 1]), responses, strict=False)
            ):
                yield index, place, call, response["response"]


def without_thoughts(contents: Sequence[Content]) -> list[Content]:
    return [
        {"role": content["role"], "parts": [part for part in content["parts"] if not part.get("thought")]}
        if any(part.get("thought") for part in content["parts"])
        else content
        for content in contents
    ]


def without_superseded_reads(contents: Sequence[Content], read_tools: Collection[str]) -> list[Content]:
    """Stub each read that was later repeated, successfully, with the same arguments."""
    trimmed = list(contents)
    repeated: set[str] = set()
    for index, place, call, result in reversed(list(exchanges(contents))):
        if call["name"] in read_tools and result.get("ok") and result != SUPERSEDED:
            identity = digest(call["name"], call["args"])
            if identity in repeated:
                parts = list(trimmed[index]["parts"])
                parts[place] = response_part(call, SUPERSEDED)
                trimmed[index] = {"role": "user", "parts": parts}
            repeated.add(identity)
    return trimmed


def turn_start(contents: Sequence[Content]) -> int:
    return next((index for index in reversed(range(len(contents))) if is_message(contents[index])), 0)
