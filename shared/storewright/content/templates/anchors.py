"""Makes the ids and link targets of rich text safe to show, so that they need not be removed."""

import re
from collections.abc import Mapping

TARGETS = ("_blank", "_self", "_parent", "_top")
# A browser makes each id a property of `window`. These are names that the site's own markup uses, or that
# common scripts test for before they define them.
_RESERVED_ID = re.compile(r"sw-.*|__.*|dataLayer|gtag|fbq|_paq|_gaq|Stripe|jQuery|\$", re.DOTALL)
_SCRIPT_NAME = re.compile(r"[\w$]+")
# These match the sanitiser's output only, in which every value is quoted and every other "<" escaped.
_TAG = re.compile(r'<([a-z][a-z0-9]*)((?: [^\s=>]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r' ([^\s=>]+)="([^"]*)"')
_CONCERNED = re.compile(r' (?:id|name|rel|target)="')


def is_kept(name: str, value: str) -> bool:
    """Whether an attribute that rich text may have is shown with this value."""
    if name in ("id", "name"):
        return bool(value) and not _RESERVED_ID.fullmatch(value)
    return name != "target" or value.lower() in TARGETS


def with_safe_anchors(sanitised: str) -> str:
    return _TAG.sub(_safe_tag, sanitised) if _CONCERNED.search(sanitised) else sanitised


def _safe_tag(tag: re.Match[str]) -> str:
    if not _CONCERNED.search(tag[2]):
        return tag[0]
    attributes = {name: value for name, value in _ATTRIBUTE.findall(tag[2]) if is_kept(name, value)}
    anchor = ""
    if _names_an_address(attributes):
        # As `window.config`, a link would hand a script its address. A span before it scrolls the same.
        anchor = f'<span id="{attributes.pop("id")}"></span>'
    relations = [word for word in attributes.get("rel", "").split() if word.lower() != "opener"]
    if attributes.get("target", "").lower() == "_blank" and "noopener" not in relations:
        relations.append("noopener")
    if relations:
        attributes["rel"] = " ".join(relations)
    else:
        attributes.pop("rel", None)
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"{anchor}<{tag[1]}{written}>"


def _names_an_address(attributes: Mapping[str, str]) -> bool:
    has_address = not attributes.get("href", "#").startswith("#") or "src" in attributes
    return has_address and bool(_SCRIPT_NAME.fullmatch(attributes.get("id", "")))
