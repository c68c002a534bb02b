"""The agent function's routes for models, people's own keys, their defaults, and what was spent."""

import asyncio
from contextlib import aclosing

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.ai.agents.modes import MODES
from storewright.ai.providers.catalog import provider_named
from storewright.ai.providers.endpoint import Endpoint
from storewright.ai.providers.listings import listing
from storewright.ai.turns.keyring import Choice, CredentialChange, Keyring, NewCredential
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.http import json_response, read_json
from storewright.web.common.tool_access import chatter_in_store

PREFIX = "/admin/api/ai"


def routes(backend: Backend) -> list[Route]:
    providers = backend.providers

    async def keyring(request: Request) -> Keyring:
        access, store_id = await chatter_in_store(backend, request)
        return backend.turns.hosting.keyring(store_id, access.caller.subject)

    async def endpoint(ring: Keyring, credential_id: str) -> Endpoint:
        return ring.endpoint(await ring.load(), credential_id, providers.gateways)

    async def credentials(request: Request) -> Response:
        """Your own provider keys. A key is never returned."""
        ring = await keyring(request)
        if request.method == "POST":
            return json_response(
                {"credential": await ring.add(NewCredential.parse(await read_json(request)))}, 201
            )
        return json_response({"credentials": await ring.listed()})

    async def credential(request: Request) -> Response:
        """Change or delete one of your keys."""
        ring, name = await keyring(request), request.path_params["id"]
        if request.method == "DELETE":
            await ring.remove(name)
            return json_response({"ok": True})
        return json_response(
            {"credential": await ring.change(name, CredentialChange.parse(await read_json(request)))}
        )

    async def test(request: Request) -> Response:
        """Try one of your keys, by listing its provider's models."""
        own = await endpoint(await keyring(request), request.path_params["id"])
        try:
            return json_response({"ok": True, "modelCount": len(await listing(own, fresh=True))})
        except ApiError as error:
            return json_response({"ok": False, **error.body()})

    async def defaults(request: Request) -> Response:
        """Your default model for each agent. That of "code" stands in for any that has none."""
        return json_response({"defaults": (await (await keyring(request)).load())["defaults"]})

    async def default(request: Request) -> Response:
        """Set or clear your default model for one agent."""
        ring, scope = await keyring(request), request.path_params["scope"]
        if scope not in MODES:
            raise ApiError("not_found", f"The agents are: {', '.join(MODES)}.")
        choice = Choice.parse(await read_json(request)) if request.method == "PUT" else None
        return json_response({"defaults": await ring.set_default(scope, choice)})

    async def models(request: Request) -> Response:
        """The operator's models or, with ?credentialId=, those of one of your keys."""
        ring, named = await keyring(request), request.path_params.get("id")
        only = provider_named(named) if named else None
        if credential_id := request.query_params.get("credentialId"):
            async with aclosing(providers.only(await endpoint(ring, credential_id))) as own:
                return json_response({"models": await own.offered(only)})
        return json_response({"models": await providers.offered(only)})

    async def audit(request: Request) -> Response:
        """Usage by user, agent, model and day, in UTC, from ?since=."""
        access, store_id = await chatter_in_store(backend, request)
        asked = {"storeId": store_id, "since": request.query_params.get("since", "")[:10] or None}
        groups = {"byUser": "user", "byScope": "agent", "byModel": "model", "byDay": "day"}
        found = await asyncio.gather(
            *(access.api("/project/usage", asked | {"by": [by]}) for by in groups.values())
        )
        return json_response({name: each["usage"] for name, each in zip(groups, found, strict=True)})

    return [
        Route(f"{PREFIX}/credentials", credentials, methods=["GET", "POST"]),
        Route(f"{PREFIX}/credentials/{{id}}", credential, methods=["PUT", "DELETE"]),
        Route(f"{PREFIX}/credentials/{{id}}/test", test, methods=["POST"]),
        Route(f"{PREFIX}/defaults", defaults),
        Route(f"{PREFIX}/defaults/{{scope}}", default, methods=["PUT", "DELETE"]),
        Route(f"{PREFIX}/models", models),
        Route(f"{PREFIX}/providers/{{id}}/models", models),
        Route(f"{PREFIX}/audit", audit),
    ]
