"""Copies a Google font into a store, so that no visitor's browser has to ask Google for it."""

import io
import re
from urllib.parse import quote

from storewright.ai.tools.kit.slow_work import stoppable
from storewright.ai.tools.kit.tool import ToolContext
from storewright.ai.tools.scopes.entries import name_from
from storewright.errors import ApiError

GOOGLE_FONTS = "https://fonts.googleapis.com/css2"
# It offers WOFF2 only to a browser that it knows to read that.
_BROWSER = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/130.0.0.0 Safari/537.36"}
_FACE = re.compile(r"/\* ([\w-]+) \*/\s*(@font-face\s*\{[^{}]*?url\((https?://[^()\s]+)\)[^{}]*\})")
_MAX_BYTES = 2 * 2**20


def _axis(variant: str) -> str:
    """A variant such as "700italic", as Google's `ital,wght`."""
    weight = variant[:3]
    return f"1,{weight}" if "i" in variant else f"0,{weight}"


async def install_font(ctx: ToolContext, family: str, variants: list[str], subsets: list[str]) -> str:
    """Copies the font's files into the store, and returns its @font-face rules."""
    from storewright.api.clients.uploading import upload_file

    axes = ";".join(sorted({_axis(variant) for variant in variants}))
    url = f"{GOOGLE_FONTS}?family={quote(family)}:ital,wght@{axes}&display=swap"
    sheet = await stoppable(
        ctx, ctx.facilities.fetcher.request("GET", url, headers=_BROWSER, max_bytes=_MAX_BYTES)
    )
    faces = [face for face in _FACE.findall(sheet.content.decode(errors="replace")) if face[0] in subsets]
    if not faces:
        raise ApiError("not_found", f'Google Fonts has no "{family}" in these variants and subsets.')
    store = ctx.store.without_receipts()
    rules = []
    for subset, rule, source in faces[:24]:
        font = await stoppable(ctx, ctx.facilities.fetcher.get(source, "font/woff2", _MAX_BYTES))
        file = await upload_file(store, f"fonts/{name_from(family)}-{subset}.woff2", io.BytesIO(font.content))
        rules.append(rule.replace(source, file["url"]))
    return "\n".join(rules)
