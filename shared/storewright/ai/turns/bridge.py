"""The bridge only asks and waits. The editor's answer is a record, so it may arrive at any instance."""

import asyncio
import time
from typing import cast

from pydantic import Field

from storewright.ai.agents.modes import agent_for
from storewright.ai.loop.setup import EditorAnswer
from storewright.ai.tools.kit.dispatch import capped, failure, picture_apart
from storewright.ai.tools.scopes.snapshots import as_editor
from storewright.ai.turns.attachments import Attached
from storewright.ai.turns.events import KEPT_SECONDS
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.sessions import find_session, session_in
from storewright.api.contracts.conversations import ToolAnswer
from storewright.api.contracts.turns import Attachment
from storewright.api.rights import Caller
from storewright.api.shapes import Shape
from storewright.content.documents.readings import Readings
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Contended, DocumentStore, Key, Put, Shelf, get

_QUICK_SECONDS = 0.02
_MAX_IMAGES = 4


class _Images(Shape):
    images: list[Attachment] = Field(default_factory=list, max_length=_MAX_IMAGES)


class _Shows(Shape):
    shows: Readings = Field(default_factory=dict)


def _answer_key(request_id: str) -> Key:
    return Shelf("editorAnswers").key(request_id)


async def await_answer(
    documents: DocumentStore, request_id: str, seconds: float, poll: float
) -> EditorAnswer | None:
    """Gives None if the editor stays silent."""
    deadline = time.monotonic() + seconds
    pause = _QUICK_SECONDS
    while (record := await get(documents, _answer_key(request_id))) is None and time.monotonic() < deadline:
        await asyncio.sleep(pause)
        pause = min(poll, pause * 1.3)
    return cast(EditorAnswer, record.data) if record else None


async def accept(hosting: Hosting, caller: Caller, answer: ToolAnswer) -> None:
    """An answer counts once, and only from the turn's owner. A paused turn finds it when it continues."""
    unknown = ApiError("not_found", "No tool request with these ids is waiting. It may have been answered.")
    try:
        session = session_in(await find_session(hosting.documents, caller, None, answer.bridge_id))
    except ApiError:
        raise unknown from None
    waiting = session["state"].get("toolRequest")
    if not waiting or waiting["requestId"] != answer.request_id:
        raise unknown
    given, picture = picture_apart(dict(answer.result))
    files = Attached(session["storeId"], answer.bridge_id)
    images = _Images.parse({"images": given.pop("images", None) or (picture and [picture])}).images
    pictures = [await files.picture(image.data) for image in images]
    shows = _take_shown(given)
    saved: EditorAnswer = {"result": _as_result(given), "files": pictures, "shows": shows}
    if answer.snapshot is not None:
        saved["editor"] = as_editor(agent_for(session["turn"]["mode"]).parse(answer.snapshot))
    await files.save(hosting.blobs)
    try:
        await hosting.documents.commit(
            [Put(_answer_key(answer.request_id), dict(saved), expires=time.time() + KEPT_SECONDS)]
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
        said = given.get("message") or given.get("error") or "The editor could not do this."
        result = failure("editor_error", str(said))
        if "message" in given:
            # An editor may have codes of its own.
            result["error"] = str(given.get("error"))[:40]
        return result
    data = given.pop("data", None)
    if data is None:
        return capped(given)
    if isinstance(data, dict):
        return capped(data | given)
    return capped({"data": data} | given)
