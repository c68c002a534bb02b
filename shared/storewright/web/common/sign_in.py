"""The sign-in that the console, the consent page and invitations share. It sets no cookie."""

from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path

from pydantic import Field
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from storewright.api.shapes import Shape
from storewright.core.access import browser_sessions
from storewright.core.sign_in.credentials import preview_invite, sign_in
from storewright.errors import ApiError
from storewright.jsontext import Json, encode
from storewright.web.backend import Backend
from storewright.web.common.caching import text_response
from storewright.web.common.http import json_response, read_json

_FOLDER = Path(__file__).parents[2] / "console"
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; frame-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types 'none'; connect-src 'self'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_MAX_BYTES = 64 * 1024


class Credential(Shape):
    credential: str = Field(
        min_length=1, description="A token, an ID token, or an invitation's link or code."
    )


class SignIn(Credential):
    session: bool = Field(
        default=False, description="Answer with a session's token, which /sign-in/end can end."
    )


def page(script: str, title: str, facts: Json, status: int = 200, connects: Sequence[str] = ()) -> Response:
    """A page at the function's top level, drawn by `console/sign-in/{script}.js` from the facts."""
    shell = (_FOLDER / "sign-in/page.html").read_text("utf-8")
    html = shell.format(script=script, title=escape(title), facts=escape(encode(facts).decode()))
    return HTMLResponse(html, status, _HEADERS | {"Content-Security-Policy": " ".join([_POLICY, *connects])})


def addresses(backend: Backend) -> Json:
    mcp_url = backend.settings.optional("STOREWRIGHT_MCP_URL")
    return {"mcpUrl": mcp_url and f"{mcp_url.rstrip('/')}/mcp"}


@cache
def _assets() -> dict[str, Path]:
    return {f.relative_to(_FOLDER).as_posix(): f for f in _FOLDER.rglob("*") if f.suffix in _MEDIA_TYPES}


def routes(backend: Backend) -> list[Route]:
    core = backend.core

    async def credential(request: Request) -> str:
        return Credential.parse(await read_json(request, _MAX_BYTES)).credential.strip()

    async def enter(request: Request) -> Response:
        """Who a credential belongs to, and their stores. An invitation is spent, and gives a token."""
        body = SignIn.parse(await read_json(request, _MAX_BYTES))
        return json_response(await sign_in(core, body.credential.strip(), as_session=body.session))

    async def leave(request: Request) -> Response:
        """End the session whose token is the `credential`. What it was begun with still signs in."""
        return json_response({"ended": await browser_sessions.end(core.documents, await credential(request))})

    async def invitation(request: Request) -> Response:
        """What an invitation offers, without spending it."""
        return json_response(await preview_invite(core, await credential(request)))

    async def options(request: Request) -> Response:
        """Where a browser signs in with the identity provider, if there is one."""
        endpoint = await core.oidc.authorization_endpoint() if core.oidc else None
        sso = {"endpoint": endpoint, "clientId": core.oidc.audiences[0]} if core.oidc and endpoint else None
        return json_response({"sso": sso})

    async def returning(request: Request) -> Response:
        """The page that the identity provider sends a browser back to."""
        return page("return", "Signing in", {})

    async def invite(request: Request) -> Response:
        """The page that an invitation's link opens."""
        return page("invite", "Your invitation", addresses(backend))

    async def asset(request: Request) -> Response:
        """A script, style sheet or image of the console."""
        if not (file := _assets().get(request.path_params["name"])):
            raise ApiError("not_found", "There is no such file.")
        response = text_response(request, file.read_text("utf-8"), _MEDIA_TYPES[file.suffix], "no-cache")
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return [
        Route("/invite", invite),
        Route("/sign-in", returning),
        Route("/sign-in", enter, methods=["POST"]),
        Route("/sign-in/end", leave, methods=["POST"]),
        Route("/sign-in/invitation", invitation, methods=["POST"]),
        Route("/sign-in/options", options),
        Route("/console/{name:path}", asset),
    ]
