"""The right that it takes to change each kind of document."""

from storewright.api.rights import Capability
from storewright.content.paths import WEB_SETTINGS, DocPath
from storewright.core.journal import ChangeSet
from storewright.jsontext import Json

_BY_PATH: dict[str, Capability] = {
    "store": "settings.write",
    "setup/commerce": "settings.write",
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
    change.caller.require_in(change.space.env)
    if not change.publishes:
        needed = _BY_PATH.get(str(path)) or _BY_PATH.get(path.folder, "content.write")
        change.caller.require(needed, f"Changing {path}")


def authorise_keys(change: ChangeSet, path: DocPath, before: Json | None, after: Json | None) -> None:
    if path == WEB_SETTINGS and not change.publishes:
        for key, needed in _BY_WEB_SETTING.items():
            if (before or {}).get(key) != (after or {}).get(key):
                change.caller.require(needed, f'Changing "{key}" in {path}')
