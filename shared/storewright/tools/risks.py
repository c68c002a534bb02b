"""Finds the writes that a person must always confirm: a script on every page, or lifting a lock."""

import re
from collections.abc import Iterable

from storewright.content.keys import overlap
from storewright.content.paths import LAYOUT_PATH
from storewright.jsontext import Json
from storewright.tools.tool import ToolContext

LAYOUT_SCRIPT = "It puts a script in the layout, which runs on every page."
_SITE_WIDE = {"setup/elements": ["js"], "setup/web": ["headTags", "codeAssets"]}
_SCRIPT = re.compile(
    r"""<script\b.*?(?:</script|\Z)|<(?:iframe|object|embed|base)\b[^>]*"""
    r"""|[\s/"']on[a-z]+\s*=\s*(?:"[^"]*|'[^']*|[^\s>]*)|javascript:[^>]*""",
    re.IGNORECASE | re.DOTALL,
)


def ends_in(path: str, document: str) -> bool:
    """Whether `path` names this document, with or without its leading `store/{storeId}/`."""
    return f"/{path.strip('/')}".endswith(f"/{document}")


async def write_risks(ctx: ToolContext, path: str, values: Json, other_keys: Iterable[str] = ()) -> list[str]:
    """For a write of `values` that also changes `other_keys`."""
    path = ctx.store.relative(path)
    keys = [*values, *other_keys]
    risks = [
        f"It changes {key} in {path}, which runs on every page."
        for key in _SITE_WIDE.get(path, ())
        if any(overlap(key, written) for written in keys)
    ]
    if path.startswith("schemas/") and not values.get("locked", True):
        schema = await ctx.store.find(path, fields=["locked"])
        risks += [f"It unlocks the structure of {path}."] if schema and schema["values"].get("locked") else []
    if path.startswith("elements/") and "js" in keys and await is_in_layout(ctx, path):
        risks.append(f"It changes the script of {path}, which the layout puts on every page.")
    return risks


async def is_in_layout(ctx: ToolContext, element: str) -> bool:
    layout = await ctx.store.find(LAYOUT_PATH, fields=["html"])
    name = re.escape(element.rpartition("/")[2])
    return bool(layout and re.search(rf"""element\s+["']{name}["']""", layout["values"].get("html", "")))


def adds_script(before: str, after: str) -> bool:
    return not set(_SCRIPT.findall(after)) <= set(_SCRIPT.findall(before))
