"""The agent function's routes for models, people's own keys, their defaults, and what was spent."""

import asyncio
from contextlib import aclosing

from starlette.routing import Route

from storewright.ai.agents.modes import MODES
from storewright.ai.providers.catalog import provider_named
from storewright.ai.providers.endpoint import Endpoint
from storewright.ai.providers.listings import listing
from storewright.ai.turns.keyring import Keyring
from storewright.api.contracts import billing, models
from storewright.api.contracts.models import (
    Acknowledged,
    CredentialChange,
    CredentialList,
    CredentialTrial,
    DefaultModels,
    ModelChoice,
    ModelList,
    ModelsQuery,
    NewCredential,
    OneCredential,
    Spending,
    SpendingQuery,
    StoreQuery,
)
from storewright.api.seam import StoreClient
from storewright.errors import ApiError
from storewright.web.agent.stores import store_of
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.tool_access import Access


def routes(backend: Backend) -> list[Route]:
    providers = backend.providers
    bindings = Bindings(backend)

    def keyring_of(request: ApiRequest[object, StoreQuery]) -> Keyring:
        return backend.turns.hosting.keyring(store_of(backend, request), request.caller.subject)

    async def endpoint_of(keyring: Keyring, credential_id: str) -> Endpoint:
        return keyring.endpoint(await keyring.load(), credential_id, providers.gateways)

    @bindings.serves(models.LIST_CREDENTIALS)
    async def list_credentials(request: ApiRequest[object, StoreQuery]) -> CredentialList:
        return {"credentials": await keyring_of(request).listed()}

    @bindings.serves(models.ADD_CREDENTIAL)
    async def add_credential(request: ApiRequest[NewCredential, StoreQuery]) -> OneCredential:
        keyring = keyring_of(request)
        return {"credential": await keyring.add(await request.read_body())}

    @bindings.serves(models.CHANGE_CREDENTIAL)
    async def change_credential(request: ApiRequest[CredentialChange, StoreQuery]) -> OneCredential:
        keyring = keyring_of(request)
        return {"credential": await keyring.change(request.path_params["id"], await request.read_body())}

    @bindings.serves(models.DELETE_CREDENTIAL)
    async def delete_credential(request: ApiRequest[object, StoreQuery]) -> Acknowledged:
        await keyring_of(request).remove(request.path_params["id"])
        return {"ok": True}

    @bindings.serves(models.TRY_CREDENTIAL)
    async def try_credential(request: ApiRequest[object, StoreQuery]) -> CredentialTrial:
        endpoint = await endpoint_of(keyring_of(request), request.path_params["id"])
        try:
            return {"ok": True, "modelCount": len(await listing(endpoint, fresh=True))}
        except ApiError as error:
            return {"ok": False, "error": error.code, "message": error.message}

    @bindings.serves(models.READ_DEFAULTS)
    async def read_defaults(request: ApiRequest[object, StoreQuery]) -> DefaultModels:
        keys = await keyring_of(request).load()
        return {"defaults": keys["defaults"]}

    @bindings.serves(models.SET_DEFAULT)
    async def set_default(request: ApiRequest[ModelChoice, StoreQuery]) -> DefaultModels:
        keyring = keyring_of(request)
        return {"defaults": await keyring.set_default(_mode(request), await request.read_body())}

    @bindings.serves(models.CLEAR_DEFAULT)
    async def clear_default(request: ApiRequest[object, StoreQuery]) -> DefaultModels:
        keyring = keyring_of(request)
        return {"defaults": await keyring.set_default(_mode(request), None)}

    @bindings.serves(models.LIST_MODELS, models.LIST_PROVIDER_MODELS)
    async def list_models(request: ApiRequest[object, ModelsQuery]) -> ModelList:
        keyring = keyring_of(request)
        named = request.path_params.get("id")
        only = provider_named(named) if named else None
        if credential_id := request.read_query().get("credentialId"):
            async with aclosing(providers.only(await endpoint_of(keyring, credential_id))) as own:
                return {"models": await own.offered(only)}
        return {"models": await providers.offered(only)}

    @bindings.serves(models.READ_SPENDING)
    async def read_spending(request: ApiRequest[object, SpendingQuery]) -> Spending:
        store = StoreClient(Access.of_request(backend, request).api, store_of(backend, request))
        day = request.read_query().get("since", "")[:10]
        since = billing.UsageBody.parse({"storeId": store.store_id, "since": day or None}).since

        async def usage_by(dimension: billing.Dimension) -> list[billing.UsageRow]:
            report = await store.call(billing.LIST_USAGE, by=[dimension], since=since)
            return report["usage"]

        users, agents, by_model, days = await asyncio.gather(
            usage_by("user"), usage_by("agent"), usage_by("model"), usage_by("day")
        )
        return {"byUser": users, "byScope": agents, "byModel": by_model, "byDay": days}

    return bindings.routes()


def _mode(request: ApiRequest) -> str:
    mode: str = request.path_params["scope"]
    if mode not in MODES:
        raise ApiError("not_found", f"The agents are: {', '.join(MODES)}.")
    return mode
