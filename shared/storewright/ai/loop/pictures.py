"""The pictures that come with tools' results. Each is costly and soon out of date, so few stay."""

from collections.abc import Sequence

from storewright.ai.loop.history import SUPERSEDED, responses_in, turn_start
from storewright.ai.providers.types import Content, Part

# They leave several at a time, since each change to the history loses the provider's cache of it.
MOST_KEPT = 8
_KEPT_AFTER_CLEARING = 4
_GONE = "No longer shown. Look again if you need it."

# The index of a content, and of a part in it.
_Place = tuple[int, int]


def without_pictures(contents: Sequence[Content]) -> list[Content]:
    return _without(contents, _places(contents))


def without_old_pictures(contents: Sequence[Content]) -> list[Content]:
    """Keeps the latest pictures since the person wrote, and always those that the model has yet to see."""
    start = turn_start(contents)
    places = _places(contents)
    kept = [place for place in places if place[0] > start and not _is_superseded(contents, place)]
    if len(kept) > MOST_KEPT:
        unseen = sum(1 for index, _ in kept if index == len(contents) - 1)
        kept = kept[-max(unseen, _KEPT_AFTER_CLEARING) :]
    return _without(contents, [place for place in places if place not in kept])


def _places(contents: Sequence[Content]) -> list[_Place]:
    return [
        (index, position)
        for index, content in enumerate(contents)
        if responses_in(content)
        for position, part in enumerate(content["parts"])
        if "attachment" in part or "inlineData" in part
    ]


def _is_superseded(contents: Sequence[Content], place: _Place) -> bool:
    content = contents[place[0]]
    result = content["parts"][place[1]].get("resultOf")
    return result is not None and responses_in(content)[result]["response"] == SUPERSEDED


def _without(contents: Sequence[Content], places: list[_Place]) -> list[Content]:
    trimmed = list(contents)
    for index, position in reversed(places):
        parts = list(trimmed[index]["parts"])
        if (result := parts.pop(position).get("resultOf")) is not None:
            parts[result] = _noted(parts[result])
        trimmed[index] = {"role": "user", "parts": parts}
    return trimmed


def _noted(part: Part) -> Part:
    response = part["functionResponse"]
    if response["response"] == SUPERSEDED:
        return part
    return {"functionResponse": {**response, "response": response["response"] | {"picture": _GONE}}}
