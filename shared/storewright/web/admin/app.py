"""The admin function: the core API and the tools over HTTP, and the console."""

from collections.abc import Mapping
from typing import cast

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.api.contracts import admin
from storewright.api.contracts.access import InviteBody, NewInvitation
from storewright.api.contracts.admin import (
    CopiedStore,
    CopyBody,
    FunctionUrls,
    InstallConfig,
    InvitationLink,
    ToolCallBody,
    ToolCallResult,
)
from storewright.api.rights import Caller
from storewright.api.seam import StoreClient
from storewright.content.documents.limits import MAX_BATCH_VALUES
from storewright.core.route_table import MODULE_OF
from storewright.web.admin import console, tick
from storewright.web.backend import Backend
from storewright.web.common import checkup, sign_in
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import bearer_token, json_response, queued_json
from storewright.web.common.tool_access import Access, check_tool_settings
from storewright.web.common.tool_calls import call_tool


def routes(backend: Backend) -> list[Route]:
    core = backend.core
    settings = backend.settings
    check_tool_settings(backend)
    # So that a wrong setting stops the function as it starts.
    _ = backend.domain_checks
    bindings = Bindings(backend)

    async def core_answer(request: Request, caller: Caller) -> Mapping[str, object]:
        async with queued_json(request, max_values=MAX_BATCH_VALUES) as body:
            return await core.call(caller, request.scope["path"], body)

    async def core_route(request: Request) -> Response:
        caller = await core.authenticate(bearer_token(request))
        return json_response(await core_answer(request, caller))

    @bindings.serves(admin.INVITE)
    async def invite(request: ApiRequest[InviteBody]) -> InvitationLink:
        invitation = cast(NewInvitation, await core_answer(request, request.caller))
        base = settings.optional("STOREWRIGHT_ADMIN_URL") or str(request.base_url)
        return {
            "url": base.rstrip("/") + invitation["path"],
            "inviteId": invitation["inviteId"],
            "subject": invitation["subject"],
            "role": invitation["role"],
            "invitedBy": invitation["invitedBy"],
            "publish": invitation["publish"],
            "expiresAt": invitation["expiresAt"],
        }

    @bindings.serves(admin.COPY_STORE)
    async def copy(request: ApiRequest[CopyBody]) -> CopiedStore:
        from storewright.api.clients.backups import copy_store

        access = Access.of_request(backend, request)
        body = await request.read_body()
        source = StoreClient(access.api, body.store_id)
        return {"storeId": body.to, "notes": await copy_store(source, body.to)}

    @bindings.serves(admin.CALL_TOOL)
    async def tool(request: ApiRequest[ToolCallBody]) -> ToolCallResult:
        access = Access.of_request(backend, request)
        async with queued_json(request, max_values=MAX_BATCH_VALUES) as data:
            return await call_tool(access, request.path_params["name"], request.parse_body(data))

    @bindings.serves(admin.READ_CONFIG)
    async def config(request: ApiRequest) -> InstallConfig:
        urls: FunctionUrls = {
            "admin": settings.optional("STOREWRIGHT_ADMIN_URL"),
            "agent": settings.optional("STOREWRIGHT_AGENT_URL"),
            "mcp": settings.optional("STOREWRIGHT_MCP_URL"),
            "site": settings.optional("STOREWRIGHT_SITE_URL"),
            "uploads": settings.optional("STOREWRIGHT_UPLOADS_URL"),
        }
        return {"urls": urls, "defaultStore": backend.hosts.default_store}

    return [
        *console.routes(backend),
        *sign_in.routes(backend),
        *checkup.routes(backend, "admin"),
        *tick.routes(backend),
        *bindings.routes(),
        *(Route(path, core_route, methods=["POST"]) for path in MODULE_OF if path != admin.INVITE.path),
    ]
