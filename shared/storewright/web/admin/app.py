"""The admin function: the core API and the tools over HTTP, and the console."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.api.clients.backups import copy_store
from storewright.api.contracts.route import StoreBody
from storewright.api.seam import StoreClient
from storewright.content.documents.limits import MAX_BATCH_VALUES
from storewright.core.route_table import MODULE_OF
from storewright.jsontext import Json
from storewright.web.admin import console
from storewright.web.backend import Backend
from storewright.web.common import checkup, sign_in
from storewright.web.common.http import bearer_token, json_response, queued_json, read_json
from storewright.web.common.tool_access import Access, check_tool_settings
from storewright.web.common.tool_calls import call_tool


class CopyBody(StoreBody):
    to: str


def routes(backend: Backend) -> list[Route]:
    core, settings = backend.core, backend.settings
    check_tool_settings(backend)
    # So that a wrong setting stops the function as it starts.
    _ = backend.domain_checks
    urls = {
        name: settings.optional(f"STOREWRIGHT_{name.upper()}_URL")
        for name in ("admin", "agent", "mcp", "site", "uploads")
    }

    async def answer(request: Request) -> Json:
        caller = await core.authenticate(bearer_token(request))
        async with queued_json(request, max_values=MAX_BATCH_VALUES) as body:
            return await core.call(caller, request.scope["path"], body)

    async def core_route(request: Request) -> Response:
        return json_response(await answer(request))

    async def invite(request: Request) -> Response:
        invitation = await answer(request)
        base = settings.optional("STOREWRIGHT_ADMIN_URL") or str(request.base_url)
        return json_response({"url": base.rstrip("/") + invitation.pop("path"), **invitation})

    async def copy(request: Request) -> Response:
        """For the operator: copy a store to a new one, `to`, with its history and members."""
        access, body = (
            await Access.of(backend, bearer_token(request)),
            CopyBody.parse(await read_json(request)),
        )
        source = StoreClient(access.api, body.store_id)
        return json_response({"storeId": body.to, "notes": await copy_store(source, body.to)})

    async def tool(request: Request) -> Response:
        """Call one tool. The answer is its result, ok or not."""
        access = await Access.of(backend, bearer_token(request))
        name = request.path_params["name"]
        async with queued_json(request, max_values=MAX_BATCH_VALUES) as body:
            return json_response(await call_tool(access, name, body))

    async def config(request: Request) -> Response:
        """Where the other functions are."""
        await core.authenticate(bearer_token(request))
        return json_response({"urls": urls, "defaultStore": backend.hosts.default_store})

    return [
        *console.routes(backend),
        *sign_in.routes(backend),
        Route("/config", config),
        Route("/project/stores/copy", copy, methods=["POST"]),
        checkup.ticket_route(backend),
        checkup.check_route(backend, "admin"),
        Route("/admin/tools/{name}", tool, methods=["POST"]),
        *(
            Route(path, invite if path == "/admin/members/invite" else core_route, methods=["POST"])
            for path in MODULE_OF
        ),
    ]
