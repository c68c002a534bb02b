"""The sign-in that the console, the consent page and invitations share. It sets no cookie."""

from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path

from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from storewright.api.contracts import sign_in_pages as operations
from storewright.api.contracts.sign_in import InvitationPreview, SignedIn
from storewright.api.contracts.sign_in_pages import (
    AskedForLink,
    CredentialBody,
    SignedOut,
    SignInBody,
    SignInLinkBody,
    SignInOptions,
)
from storewright.core.access import browser_sessions
from storewright.core.sign_in.credentials import preview_invite, sign_in
from storewright.errors import ApiError
from storewright.jsontext import encode
from storewright.resources import CONSOLE_FOLDER
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.caching import text_response
from storewright.web.common.mailer import mailer_of
from storewright.web.common.sign_in_mail import link_mailer, send_link

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; frame-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types ProseMirrorClipboard; connect-src 'self'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_MAX_BYTES = 64 * 1024


def page(
    script: str, title: str, facts: Mapping[str, object], status: int = 200, connects: Sequence[str] = ()
) -> Response:
    """A page at the function's top level, drawn by `console/pages/{script}.tsx` from the facts."""
    shell = (CONSOLE_FOLDER / "page.html").read_text("utf-8")
    html = shell.format(script=script, title=escape(title), facts=escape(encode(facts).decode()))
    return HTMLResponse(html, status, _HEADERS | {"Content-Security-Policy": " ".join([_POLICY, *connects])})


def addresses(backend: Backend) -> dict[str, str | None]:
    mcp_url = backend.settings.optional("STOREWRIGHT_MCP_URL")
    return {"mcpUrl": mcp_url and f"{mcp_url.rstrip('/')}/mcp"}


@cache
def _assets() -> dict[str, Path]:
    return {
        f.relative_to(CONSOLE_FOLDER).as_posix(): f
        for f in CONSOLE_FOLDER.rglob("*")
        if f.suffix in _MEDIA_TYPES
    }


def routes(backend: Backend) -> list[Route]:
    core = backend.core
    # So that a wrong setting stops the function as it starts.
    mailer_of(backend.settings)
    bindings = Bindings(backend)

    @bindings.serves(operations.SIGN_IN)
    async def enter(request: ApiRequest[SignInBody]) -> SignedIn:
        body = await request.read_body(_MAX_BYTES)
        return await sign_in(core, body.credential.strip(), as_session=body.session)

    @bindings.serves(operations.ASK_FOR_LINK)
    async def mail_link(request: ApiRequest[SignInLinkBody]) -> AskedForLink:
        await send_link(backend, await request.read_body(_MAX_BYTES))
        return {}

    @bindings.serves(operations.SIGN_OUT)
    async def leave(request: ApiRequest[CredentialBody]) -> SignedOut:
        body = await request.read_body(_MAX_BYTES)
        return {"ended": await browser_sessions.end(core.documents, body.credential.strip())}

    @bindings.serves(operations.PREVIEW_INVITATION)
    async def invitation(request: ApiRequest[CredentialBody]) -> InvitationPreview:
        body = await request.read_body(_MAX_BYTES)
        return await preview_invite(core, body.credential.strip())

    @bindings.serves(operations.READ_OPTIONS)
    async def options(request: ApiRequest) -> SignInOptions:
        if core.oidc and (endpoint := await core.oidc.authorization_endpoint()):
            return {"sso": {"endpoint": endpoint, "clientId": core.oidc.audiences[0]}, "mail": False}
        return {"sso": None, "mail": link_mailer(backend) is not None}

    @bindings.serves(operations.RETURN_PAGE)
    async def returning(request: ApiRequest) -> Response:
        return page("return", "Signing in", {})

    @bindings.serves(operations.INVITATION_PAGE)
    async def invite(request: ApiRequest) -> Response:
        return page("invite", "Your invitation", addresses(backend))

    @bindings.serves(operations.CONSOLE_ASSET)
    async def asset(request: ApiRequest) -> Response:
        if not (file := _assets().get(request.path_params["name"])):
            raise ApiError("not_found", "There is no such file.")
        # A chunk's name is a digest of its content.
        keeping = "public, max-age=31536000, immutable" if file.parent.name == "chunks" else "no-cache"
        response = text_response(request, file.read_text("utf-8"), _MEDIA_TYPES[file.suffix], keeping)
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return bindings.routes()
