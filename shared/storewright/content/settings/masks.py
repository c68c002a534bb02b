"""The documents that hold a fixed set of keys. A write's other keys are left out."""

from collections.abc import Collection

from storewright.content.documents.paths import DocPath
from storewright.content.settings.keys import home_of
from storewright.errors import ApiError

_MASKS = {"store": ("name", "locales"), "setup/elements": ("js", "css")}
_NAMED = 10


def masked_out(path: DocPath, keys: Collection[str], warnings: list[str]) -> set[str]:
    """The dotted keys, of these, that this document does not take. Refuses if that is all of them."""
    allowed = _MASKS.get(path.folder) or _MASKS.get(str(path))
    if not allowed:
        return set()
    others = [key for key in keys if key.partition(".")[0] not in allowed]
    if others:
        reason = f"{path} holds only {' and '.join(allowed)}"
        named = ", ".join(key[:60] for key in others[:_NAMED])
        advice = _advice(path, others[:_NAMED])
        if len(others) == len(keys):
            raise ApiError("invalid", f"Nothing was saved: {reason}, not {named}. {advice}")
        warnings.append(f"Left out, as {reason}: {named}. {advice}")
    return set(others)


def _advice(path: DocPath, keys: list[str]) -> str:
    usual = "Site settings are in setup/web." if path.folder == "store" else "Use writeStoreElement."
    return " ".join(dict.fromkeys(home_of(key.partition(".")[0], str(path)) or usual for key in keys))
