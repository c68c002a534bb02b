"""The bridge only asks and waits. The editor's answer is a record, so it may arrive at any instance."""

import asyncio
import time
from typing import Any

from pydantic import Field

from storewright.ai.agents.modes import agent_for
from storewright.ai.tools.kit.dispatch import capped, failure
from storewright.ai.tools.scopes.snapshots import as_editor
from storewright.ai.turns.attachments import Attached, Attachment
from storewright.ai.turns.events import KEPT_SECONDS
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.sessions import find_session
from storewright.api.rights import Caller
from storewright.api.shapes import Shape
from storewright.content.documents.readings import Readings
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Contended, DocumentStore, Key, Put, Shelf, get

_QUICK_SECONDS = 0.02
_MAX_IMAGES = 4


class ToolAnswer(Shape):
    bridge_id: str = Field(max_length=100)
    request_id: str = Field(max_length=100)
    # A tool's own result, or `{ok, data?, error?, images?}`.
    result: Json
    snapshot: Json | None = None


class _Images(Shape):
    images: list[Attachment] = Field(default_factory=list, max_length=_MAX_IMAGES)


class _Shows(Shape):
    shows: Readings = Field(default_factory=dict)


def _answer_key(request_id: str) -> Key:
    return Shelf("editorAnswers").key(request_id)


async def await_answer(documents: DocumentStore, request_id: str, seconds: float, poll: float) -> Json | None:
    """`{result, files, shows, editor?}`; None if the editor stays silent."""
    deadline, pause = time.monotonic() + seconds, _QUICK_SECONDS
    while (record := await get(documents, _answer_key(request_id))) is None and time.monotonic() < deadline:
        await asyncio.sleep(pause)
        pause = min(poll, pause * 1.3)
    return record.data if record else None


async def accept(hosting: Hosting, caller: Caller, answer: ToolAnswer) -> None:
    """It counts once, and only from the turn's owner. A turn that has paused finds it when it continues."""
    unknown = ApiError("not_found", "No tool request with these ids is waiting. It may have been answered.")
    try:
        session = (await find_session(hosting.documents, caller, None, answer.bridge_id)).data
    except ApiError:
        raise unknown from None
    if (session["state"].get("toolRequest") or {}).get("requestId") != answer.request_id:
        raise unknown
    given, files = dict(answer.result), Attached(session["storeId"], answer.bridge_id)
    images = _Images.parse({"images": given.pop("images", None)}).images
    shows = _take_shown(given)
    saved: Json = {"result": _as_result(given), "files": await files.pictures(images), "shows": shows}
    if answer.snapshot is not None:
        saved["editor"] = as_editor(agent_for(session["turn"]["mode"]).parse(answer.snapshot))
    await files.save(hosting.blobs)
    try:
        await hosting.documents.commit(
            [Put(_answer_key(answer.request_id), saved, expires=time.time() + KEPT_SECONDS)]
        )
    except Contended:
        raise unknown from None


def _take_shown(given: Json) -> Readings:
    """Takes out the revisions that a read tool's result shows, which are for the turn and not its model."""
    holder = given["data"] if isinstance(given.get("data"), dict) and "shows" not in given else given
    return _Shows.parse({"shows": holder.pop("shows", None)}).shows


def _as_result(given: Json) -> Json:
    if not isinstance(given.get("ok"), bool):
        raise ApiError("invalid", 'A "result" has "ok": true or false.')
    if not given["ok"]:
        said: Any = given.get("message") or given.get("error") or "The editor could not do this."
        result = failure("editor_error", str(said))
        if "message" in given:
            # An editor may have codes of its own.
            result["error"] = str(given.get("error"))[:40]
        return result
    data = given.pop("data", None)
    return capped((data if isinstance(data, dict) else {} if data is None else {"data": data}) | given)
