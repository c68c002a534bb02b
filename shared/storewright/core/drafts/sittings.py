"""Keeps one sitting of typing in one change."""

import time

from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.journal.reading import find_header
from storewright.core.space import View
from storewright.ids import digest

_LONGEST_PAUSE_SECONDS = 30 * 60


async def change_for(call: Call, view: View, path: DocPath, change_id: str) -> str:
    """This change or, if its sitting has ended, the one that follows it."""
    while await _has_ended(call, view, path, change_id):
        change_id = f"chg_{digest(change_id, call.caller.subject)[:20]}"
    return change_id


async def _has_ended(call: Call, view: View, path: DocPath, change_id: str) -> bool:
    header = await find_header(view, change_id)
    if header is None:
        return False
    if header.get("undos") or (header["subject"], header["env"]) != (call.caller.subject, view.space.env):
        return True
    live = await view.in_env("prod").document(path) if view.space.env == "demo" else None
    if live and live.get("updated", live["created"]) > header["at"]:
        return True
    document = await view.document(path)
    last_saved = max(header["at"], document.get("updated", 0) if document else 0)
    return last_saved < time.time() - _LONGEST_PAUSE_SECONDS
