"""The headers that let a browser and a CDN keep what the site sends."""

import gzip
import hashlib

from starlette.requests import Request
from starlette.responses import Response

from storewright.core.space import Space

_WORTH_COMPRESSING = 1024


def shared_for(seconds: int) -> str:
    """A CDN keeps it this long; a browser asks again each time, and mostly gets a 304."""
    return f"public, max-age=0, s-maxage={seconds}"


def text_response(
    request: Request, text: str, media_type: str, cache_control: str, status: int = 200
) -> Response:
    body = text.encode()
    headers = {"Cache-Control": cache_control, "Vary": "Accept-Encoding"}
    if status == 200:
        tag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
        # Weak, because it stands for the compressed and the plain body alike.
        headers["ETag"] = f"W/{tag}"
        known = request.headers.get("if-none-match", "")
        if tag in known or known == "*":
            return Response(status_code=304, headers=headers)
    accepted = request.headers.get("accept-encoding", "").replace(" ", "").split(",")
    if len(body) > _WORTH_COMPRESSING and "gzip" in accepted:
        body = gzip.compress(body, 4, mtime=0)
        headers["Content-Encoding"] = "gzip"
    return Response(body, status, headers, media_type)


def with_site_headers(response: Response, space: Space | None) -> Response:
    """`space` is None where a request was refused. What sets no Cache-Control is not kept."""
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers.setdefault("Cache-Control", "no-cache" if space else "no-store")
    if space is None or space.env == "demo":
        response.headers["X-Robots-Tag"] = "noindex"
    if space and space.env == "demo":
        response.headers["Cache-Control"] = "private, no-store"
    return response
