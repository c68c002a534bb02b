"""The authorization endpoint: the page on which a person lets an app in, and their answer."""

import re
from typing import TypedDict
from urllib.parse import parse_qs, urlencode, urlsplit

from starlette.responses import Response
from starlette.routing import Route

from storewright.ai.tools import toolsets
from storewright.api.contracts import oauth
from storewright.api.contracts.oauth import AuthorizationQuery, Consent, ConsentBody
from storewright.api.contracts.sign_in import AppMetadata
from storewright.api.seam import StoreClient
from storewright.core.access.loopback import is_loopback
from storewright.core.sign_in.oauth import clients, grants
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import bearer_token
from storewright.web.common.sign_in import page
from storewright.web.mcp.discovery import public_url, store_named_by
from storewright.web.mcp.oauth import parameters, required


class _PageFacts(TypedDict, total=False):
    """What the consent page's script is given. With a `problem`, it shows that instead of its form."""

    app: str
    destination: str
    storeId: str | None
    suggested: tuple[str, ...]
    toolsets: dict[str, str]
    problem: str
    # The address that tells the app that it was not let in.
    back: str


@frozen
class _Authorization:
    """A request from a known client, with an address that it registered."""

    backend: Backend
    given: dict[str, str]
    client: AppMetadata
    redirect_uri: str

    @classmethod
    async def of(cls, backend: Backend, query: str) -> "_Authorization":
        given = parameters(query)
        client = clients.app_in(await clients.find(backend.documents, required(given, "client_id")))
        only = client["redirect_uris"][0] if len(client["redirect_uris"]) == 1 else ""
        redirect_uri = given.get("redirect_uri", only)
        if not clients.is_registered(client, redirect_uri):
            raise ApiError("invalid_request", "The redirect_uri is not one that this app registered.")
        return cls(backend, given, client, redirect_uri)

    def asked(self) -> grants.Asked:
        if self.given.get("response_type") != "code":
            raise ApiError("unsupported_response_type", 'The response_type must be "code".')
        challenge = self.given.get("code_challenge", "")
        if self.given.get("code_challenge_method") != "S256" or not re.fullmatch(
            r"[A-Za-z0-9_-]{43}", challenge
        ):
            raise ApiError(
                "invalid_request", "PKCE is required: send a code_challenge, with the method S256."
            )
        audience = public_url(self.backend.settings)
        return grants.Asked(self.client["client_id"], self.redirect_uri, challenge, audience)

    def store_id(self) -> str | None:
        return store_named_by(self.backend.settings, self.given.get("resource"))

    def suggested_toolsets(self) -> tuple[str, ...]:
        named = parse_qs(self.given.get("resource", "").partition("?")[2]).get("toolsets", [])
        return toolsets.chosen(",".join(named)) or toolsets.DEFAULT

    def destination(self) -> str:
        """Where the code goes. Unlike the app's name, this cannot be made up."""
        parts = urlsplit(self.redirect_uri)
        if is_loopback(self.redirect_uri):
            return "an app on this computer"
        return str(parts.hostname) if parts.scheme == "https" else f"the app that opens {parts.scheme}: links"

    def reply(self, **answer: str) -> str:
        if "state" in self.given:
            answer["state"] = self.given["state"]
        query = urlencode(answer | {"iss": public_url(self.backend.settings)})
        return self.redirect_uri + ("&" if "?" in self.redirect_uri else "?") + query


def routes(backend: Backend) -> list[Route]:
    core = backend.core
    bindings = Bindings(backend)

    @bindings.serves(oauth.CONSENT_PAGE)
    async def ask(request: ApiRequest[object, AuthorizationQuery]) -> Response:
        try:
            authorization = await _Authorization.of(backend, request.url.query)
        except ApiError as error:
            return page("consent", "Connect an app", {"problem": error.message}, error.status)
        facts: _PageFacts = {
            "app": authorization.client["client_name"],
            "destination": authorization.destination(),
        }
        try:
            authorization.asked()
            facts |= {"storeId": authorization.store_id(), "suggested": authorization.suggested_toolsets()}
        except ApiError as error:
            # A link, not a redirect: anyone can register an address, and this must not forward to it unasked.
            code = "invalid_request" if error.code == "invalid" else error.code
            facts |= {"problem": error.message, "back": authorization.reply(error=code)}
            return page("consent", "Connect an app", facts, 400)
        facts |= {"toolsets": toolsets.toolsets(), "back": authorization.reply(error="access_denied")}
        return page("consent", "Connect an app", facts)

    @bindings.serves(oauth.CONSENT)
    async def allow(request: ApiRequest[ConsentBody]) -> Consent:
        token = bearer_token(request)
        person = request.caller
        body = await request.read_body()
        # Raises unless the store exists and the person may read it.
        await StoreClient(core.api(token, person), body.store_id).root()
        authorization = await _Authorization.of(backend, body.request)
        if authorization.store_id() not in (None, body.store_id):
            raise ApiError("invalid", f'This app asked for the store "{authorization.store_id()}".')
        chosen = sorted(set(toolsets.chosen(",".join(body.toolsets)) or ()))
        choice = grants.Choice(body.store_id, body.role, body.publish, chosen, tuple(body.also))
        code = await grants.grant(core, token, person, authorization.asked(), choice)
        return {"redirect": authorization.reply(code=code)}

    return bindings.routes()
