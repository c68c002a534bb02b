"""The rights that a staged write takes. They follow from the write, whichever route or tool made it."""

import asyncio
from urllib.parse import unquote

from storewright.api.rights import Caller, Capability
from storewright.content.documents.paths import BRIEF, WEB_SETTINGS, DocPath
from storewright.content.fields.declarations import outline
from storewright.content.files.names import BUNDLES, THEMES, content_type_of, is_script
from storewright.content.guards.scripts import may_hold_scripts, scripts_of
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import find_header
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, same

_BY_PATH: dict[str, Capability] = {
    "store": "settings.write",
    "setup/commerce": "settings.write",
    # It steers the agents of people who may have more rights than its writer.
    "setup/brief": "brief.write",
    "setup/data": "schemas.write",
    "schemas": "schemas.write",
    "setup/design": "styles.write",
    "setup/elements": "scripts.write",
    "setup/web": "templates.write",
    "templates/web": "templates.write",
    "templates/store": "templates.write",
    "elements": "templates.write",
    "files": "files.write",
    "services": "scripts.write",
}
# Raw HTML runs scripts, and whoever chooses where notices go reads what visitors send.
_BY_WEB_SETTING: dict[str, Capability] = {
    "headTags": "scripts.write",
    "codeAssets": "scripts.write",
    "notify": "settings.write",
}


def authorise(change: ChangeSet, path: DocPath) -> None:
    """Requires the rights that follow from the path alone."""
    change.caller.require_in(change.space.env)
    if path == BRIEF and change.space.env == "prod":
        raise ApiError("invalid", f"{path} is never on the live site. Change it with remember, or in demo.")
    if not change.publishes:
        needed = _BY_PATH.get(str(path)) or _BY_PATH.get(path.folder, "content.write")
        change.caller.require(needed, f"Changing {path}")
        if change.via in ("agent", "mcp"):
            change.caller.require("ai.tools.write", "A model's write")


async def authorise_values(view: View, change: ChangeSet, path: DocPath, after: Json | None) -> None:
    """Requires the rights that follow from the values. Removing a thing takes the right to write it."""
    before = await view.stored(path)
    if path.is_content or same(before, after) or await _was_authorised_in_demo(view, change):
        return
    caller = change.caller
    if path.folder == "files":
        for values in filter(None, (before, after)):
            require_file_rights(caller, path, str(values.get("contentType")))
    elif may_hold_scripts(path) and not caller.can("scripts.write"):
        old = await asyncio.to_thread(scripts_of, path, before)
        new = await asyncio.to_thread(scripts_of, path, after)
        if old != new:
            caller.require("scripts.write", f"Adding, changing or removing a script in {path}")
    if path.folder == "redirects" and any(map(_answers_for_stylesheet, filter(None, (before, after)))):
        caller.require("styles.write", "Redirecting a stylesheet's address")
    if path == WEB_SETTINGS:
        for key, needed in _BY_WEB_SETTING.items():
            if (before or {}).get(key) != (after or {}).get(key):
                caller.require(needed, f'Changing "{key}" in {path}')
    if path.folder == "schemas" and not change.publishes:
        await _check_lock(view, change, path, before, after)


def require_file_rights(caller: Caller, path: DocPath, content_type: str) -> None:
    """A file must not let an editor do what takes a designer. Its name counts, and so does its type."""
    if path.id.partition("/")[0] in (THEMES, BUNDLES):
        caller.require("templates.write", "Changing a theme")
    for kind in (content_type, content_type_of(path.id) or ""):
        if is_script(kind):
            caller.require("scripts.write", f"Changing the script {path}")
        if kind == "text/css":
            caller.require("styles.write", f"Changing the stylesheet {path}")


def _answers_for_stylesheet(redirect: Json) -> bool:
    """A page that still links to a missing stylesheet would load whatever the redirect leads to."""
    return content_type_of(unquote(str(redirect.get("from")).partition("?")[0])) == "text/css"


async def _was_authorised_in_demo(view: View, change: ChangeSet) -> bool:
    """A publish carries what was written with the right to, and its maker may take it back."""
    if not change.publishes or change.restores:
        return False
    if not change.undoes:
        return True
    undone = await find_header(view, change.undoes)
    return undone is not None and undone["subject"] == change.caller.subject


async def _check_lock(
    view: View, change: ChangeSet, path: DocPath, before: Json | None, after: Json | None
) -> None:
    if before is None or not before.get("locked"):
        return
    # An undo that deletes it takes back the very write that locked it, or else meets a conflict.
    if after is None and not change.goes_back:
        raise ApiError("invalid", f'{path} is locked. If the person agrees, first write "locked": false.')
    if not change.goes_back or not after or not after.get("locked"):
        return
    if outline(before["fields"]) != outline(after["fields"]):
        deed = "undone" if change.undoes else "restored"
        raise ApiError(
            "invalid",
            f"Nothing was {deed}: that would change the structure of {path}, which is locked. "
            'If the person agrees, first write "locked": false.',
        )
