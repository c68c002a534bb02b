"""Adapts the stored history to one provider, per request. Pure: the stored history is never changed."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence

from storewright.ai.providers.types import Content, InlineData, Part

_EMPTY_MESSAGE = "(empty message)"
_NO_ANSWER = "(I have not answered yet.)"
_NO_PICTURE = "It cannot be shown to you. Go by the rest of this result."
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_-]")
_TEXT_TYPES = ("/json", "+json", "/xml", "+xml", "/javascript", "/yaml", "/x-yaml")


def is_visible(part: Part) -> bool:
    """Whether a part says or does something. A turn with no such part is refused by the APIs."""
    if part.get("thought"):
        return False
    return "functionCall" in part or "inlineData" in part or bool(part.get("text", "").strip())


def adapt(
    contents: Sequence[Content],
    issuer: str,
    takes: Callable[[str], bool],
    *,
    results_hold_pictures: bool = True,
) -> list[Content]:
    """The history as `issuer` may see it; `takes` says which media types it reads.

    No turn is empty, the first is the user's, and neighbours differ in role, except that tool results
    keep a turn of their own. Each result has the name and the id of its call, and its pictures. For an
    API whose results hold none, they follow in a turn of the user's.
    """
    turns: list[Content] = []
    for content in contents:
        role = content["role"]
        if turns and (results := _results(content, turns[-1], takes)):
            turns.append({"role": "user", "parts": results})
            if not results_hold_pictures and (pictures := _taken_out(results)):
                turns.append({"role": "user", "parts": pictures})
        previous = turns[-1] if turns else None
        parts = list(_usable_parts(content, issuer, takes))
        if not any(map(is_visible, parts)):
            if role == "model" or (previous and previous["role"] == "user"):
                continue
            parts = [{"text": _EMPTY_MESSAGE}]
        if previous and previous["role"] == role and not is_results(previous):
            previous["parts"] += parts
        else:
            turns.append({"role": role, "parts": parts})
    return turns


def is_results(turn: Content) -> bool:
    return "functionResponse" in turn["parts"][0]


def with_handovers(turns: list[Content]) -> list[Content]:
    """Puts a model's turn after tool results, for an API that takes no user's turn straight after."""
    spaced: list[Content] = []
    for turn in turns:
        if turn["role"] == "user" and spaced and is_results(spaced[-1]):
            spaced.append({"role": "model", "parts": [{"text": _NO_ANSWER}]})
        spaced.append(turn)
    return spaced


def portable_name(name: str) -> str:
    """A tool's name as any API takes it: another model may have called one that does not exist."""
    return _NOT_IN_NAMES.sub("_", name)[:64] or "_"


class CallIds:
    """Gives each call an id that is unique in the request, and hands it on to the call's result."""

    def __init__(self) -> None:
        self._used: set[str] = set()
        self._unanswered: list[str] = []

    def for_call(self, own: str) -> str:
        # Made from what came before alone, so a longer history keeps its cached prefix. Mistral takes
        # nine letters and digits only.
        call_id = own if own and not _NOT_IN_NAMES.search(own) else f"call{len(self._used):05d}"
        spare = len(self._used)
        while call_id in self._used:
            call_id = f"call{spare:05d}"
            spare += 1
        self._used.add(call_id)
        self._unanswered.append(call_id)
        return call_id

    def for_result(self) -> str:
        return self._unanswered.pop(0)


def _results(content: Content, previous: Content, takes: Callable[[str], bool]) -> list[Part]:
    """A turn's results, paired with their calls by position, since ids may be absent or repeated."""
    responses = [part["functionResponse"] for part in content["parts"] if "functionResponse" in part]
    if not responses:
        return []
    calls = [part["functionCall"] for part in previous["parts"] if "functionCall" in part]
    results: list[Part] = []
    for call, response in zip(calls, responses, strict=True):
        result: Part = {"functionResponse": {"name": call["name"], "response": response["response"]}}
        if "id" in call:
            result["functionResponse"]["id"] = call["id"]
        results.append(result)
    for part in content["parts"]:
        if "resultOf" not in part:
            continue
        owner = results[part["resultOf"]]["functionResponse"]
        if "inlineData" in part and takes(part["inlineData"]["mimeType"]):
            owner.setdefault("parts", []).append({"inlineData": part["inlineData"]})
        else:
            owner["response"] = owner["response"] | {"picture": _NO_PICTURE}
    return results


def _taken_out(results: list[Part]) -> list[Part]:
    """Takes the pictures out of the results, and labels each with where it came from."""
    parts: list[Part] = []
    for number, result in enumerate(results, 1):
        response = result["functionResponse"]
        if pictures := response.pop("parts", None):
            source = f"result {number}, from {portable_name(response['name'])}"
            parts += [{"text": f"<note>This is the picture of {source}. Go on.</note>"}, *pictures]
    return parts


def _usable_parts(content: Content, issuer: str, takes: Callable[[str], bool]) -> Iterator[Part]:
    for part in content["parts"]:
        if "resultOf" in part:
            continue
        own = part.get("issuer") == issuer
        signature = part.get("thoughtSignature") if own else None
        usable: Part
        if "opaque" in part:
            if own:
                yield {"thought": True, "opaque": part["opaque"]}
            continue
        if part.get("thought"):
            if not own or not (signature or part.get("text", "").strip()):
                continue
            usable = {"thought": True, "text": part.get("text", "")}
        elif call := part.get("functionCall"):
            usable = {"functionCall": {"name": call["name"], "args": call["args"]}}
            if own and call.get("id"):
                usable["functionCall"]["id"] = call["id"]
        elif file := part.get("inlineData"):
            usable = _attachment(file, takes if content["role"] == "user" else lambda _: False)
        elif signature or is_visible(part):
            usable = {"text": part.get("text", "")}
        else:
            continue
        if signature:
            usable["thoughtSignature"] = signature
        yield usable


def _attachment(file: InlineData, takes: Callable[[str], bool]) -> Part:
    """A file as a part. One that cannot be sent becomes a note, or every later turn would fail."""
    media_type = file["mimeType"].partition(";")[0].strip().lower().replace("image/jpg", "image/jpeg")
    if takes(media_type) and file["data"]:
        return {"inlineData": {"mimeType": media_type, "data": file["data"]}}
    if media_type.startswith("text/") or media_type.endswith(_TEXT_TYPES):
        try:
            text = base64.b64decode(file["data"]).decode("utf-8-sig", "replace")
        except ValueError:
            text = ""
        if text.strip():
            return {"text": text}
    return {"text": f"(A file of type {media_type} was attached here, but it cannot be shown to you.)"}
