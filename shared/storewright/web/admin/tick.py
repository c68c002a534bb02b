"""Serves the tick, to Cloud Scheduler, the operator and the site."""

from collections import Counter
from collections.abc import Collection

from starlette.routing import Route

from storewright.api.contracts.tick import HURRY, TICK, Ticked
from storewright.api.rights import OPERATOR
from storewright.core.access.oidc import ID_TOKEN, Oidc
from storewright.core.due.records import DUE
from storewright.core.due.runs import Outcome, Runner
from storewright.core.due.tick import Ticker
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import bearer_token

GOOGLE = "https://accounts.google.com"


def ticker_of(backend: Backend, leaves: Collection[str] = ()) -> Ticker:
    return Ticker(Runner(backend.core.acting_as(OPERATOR), backend, leaves=leaves))


def routes(backend: Backend) -> list[Route]:
    bindings = Bindings(backend)
    ticker = ticker_of(backend)
    account = backend.settings.optional("STOREWRIGHT_TICK_ACCOUNT")
    google = Oidc(GOOGLE, [backend.settings.url("STOREWRIGHT_ADMIN_URL") + TICK.path])

    @bindings.serves(TICK)
    async def tick(request: ApiRequest) -> Ticked:
        token = bearer_token(request)
        if account and ID_TOKEN.fullmatch(token):
            if account not in await google.subjects(token):
                raise ApiError("forbidden", "This ID token is not that of STOREWRIGHT_TICK_ACCOUNT.")
        else:
            (await backend.core.authenticate(token)).require_operator()
        return _counted(await ticker.tick())

    @bindings.serves(HURRY)
    async def hurry(request: ApiRequest) -> Ticked:
        if (claims := backend.signer.verify("due", bearer_token(request))) is None:
            raise ApiError("unauthorized", "The ticket is old, or STOREWRIGHT_SECRET_KEY is not the admin's.")
        return _counted(await ticker.hurry([DUE.key(each) for each in claims["ids"]]))

    return bindings.routes()


def _counted(outcomes: Counter[Outcome]) -> Ticked:
    return {"done": outcomes["done"], "failed": outcomes["failed"]}
