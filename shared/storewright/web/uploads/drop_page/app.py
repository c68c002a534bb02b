"""The page that an upload link opens."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from starlette.responses import HTMLResponse, Response

from storewright.net.resumable import storage_host
from storewright.resources import CONSOLE_FOLDER

_FOLDER = Path(__file__).resolve().parent


def drop_page(uploads_url: str) -> Response:
    html, style, script = _page()
    policy = (
        f"default-src 'none'; style-src '{style}'; script-src '{script}'; img-src data:; "
        f"connect-src 'self' {storage_host()} {uploads_url}/; "
        "frame-ancestors 'none'; base-uri 'none'"
    )
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}
    return HTMLResponse(html, headers=headers | {"Cache-Control": "no-cache"})


@cache
def _page() -> tuple[str, str, str]:
    """The page, with the hashes of its style and its script."""
    html = (_FOLDER / "page.html").read_text("utf-8")
    style = (_FOLDER / "page.css").read_text("utf-8")
    script = (CONSOLE_FOLDER / "drop.js").read_text("utf-8")
    html = html.replace("<style></style>", f"<style>{style}</style>")
    html = html.replace("></script>", f">{script}</script>")
    return html, _hash(style), _hash(script)


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
