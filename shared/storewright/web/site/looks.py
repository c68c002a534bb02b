"""The site's answers to a look. The page is untrusted, so it is here that effects are refused."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storewright.api.contracts.look_transport import CLAIMS_KEY, PASS_HEADER, REFUSED_HEADER, SITE_PREFIX
from storewright.api.contracts.site import CART_PAGE, SERVICES_PREFIX, SPECIMEN
from storewright.core.looks.passes import PassClaims, read_pass
from storewright.core.space import Space, View
from storewright.web.backend import Backend
from storewright.web.site.arrivals import Arrival, Arrivals

MAX_FILE_BYTES = 32 * 2**20
_CHECKOUT = f"{CART_PAGE.path}/checkout"


class EffectRefused(Exception):
    """A look has reached a step that has an effect. It is no `ApiError`, so that no handler words it."""


def refusal() -> Response:
    return PlainTextResponse("This is only a look, so nothing was sent.", 403, {REFUSED_HEADER: "1"})


def within_size(response: Response) -> Response:
    """The browser function holds each answer whole."""
    if int(response.headers.get("content-length", 0)) > MAX_FILE_BYTES:
        return PlainTextResponse(f"A look loads no file over {MAX_FILE_BYTES // 2**20} MiB.", 413)
    return response


def _is_harmless(method: str, path: str) -> bool:
    """Lists what a look may do, so that a route that is added later is closed to it."""
    # A cart lives in its cookies, and raises `EffectRefused` in place of an order.
    # A service runs without the bindings that have effects.
    if path in (CART_PAGE.path, _CHECKOUT) or path.startswith(SERVICES_PREFIX):
        return True
    # An order's pages hold personal data, and may ask after its payment.
    if path.startswith(f"{CART_PAGE.path}/") and path.rstrip("/") != CART_PAGE.path:
        return False
    if path.startswith("/_sw/") and not path.startswith(SPECIMEN.prefix):
        return False
    return method in ("GET", "HEAD")


async def answer_look(backend: Backend, routed: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Serves a request under the looks' prefix as the site's own path, past every cache."""

    async def send_unkept(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["Cache-Control"] = "private, no-store"
        await send(message)

    claims = read_pass(backend.signer, Headers(scope=scope).get(PASS_HEADER, ""))
    path = scope["path"].removeprefix(SITE_PREFIX)
    answer = routed
    if claims is None:
        answer = PlainTextResponse("This look's pass has ended.", 403)
    elif not _is_harmless(scope["method"], path):
        answer = refusal()
    raw_path = (scope.get("raw_path") or b"").removeprefix(SITE_PREFIX.encode())
    await answer({**scope, "path": path, "raw_path": raw_path, CLAIMS_KEY: claims}, receive, send_unkept)


async def view_of_look(backend: Backend, arrivals: Arrivals, claims: PassClaims) -> tuple[Arrival, View]:
    arrival = await arrivals.at(Space(claims["store"], claims["env"]))
    if "proposed" not in claims:
        return arrival, await backend.catalogues.edition(arrival.space, arrival.head)
    from storewright.core.past.pins import load_pins
    from storewright.core.publishing.pinned_publish import pinned_edition

    pins = await load_pins(backend.documents, claims["store"], claims["proposed"])
    return arrival, await pinned_edition(backend.own_call, claims["store"], claims["proposed"], pins)
