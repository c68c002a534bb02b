"""The agent function: turns and sessions."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from storewright.ai.turns import archive
from storewright.ai.turns.sessions import latest_turn
from storewright.api.contracts import turns as operations
from storewright.api.contracts.turns import (
    DeletedSession,
    EventBatch,
    ReplayQuery,
    SessionPage,
    SessionReplay,
    SessionsQuery,
    Stopping,
    StreamQuery,
    TurnRequest,
)
from storewright.api.seam import WriteTicket
from storewright.content.documents.paths import Env
from storewright.errors import ApiError
from storewright.storage.records import Record
from storewright.web.agent import conversations, model_settings
from storewright.web.agent.shutdown import DrainOnSigterm
from storewright.web.agent.streams import last_event_id, turn_response
from storewright.web.backend import Backend
from storewright.web.common import checkup
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import MAX_CHAT_BYTES, api_app
from storewright.web.common.tool_access import Access


def app(backend: Backend) -> ASGIApp:
    """The app of a function of its own, which must also end its turns when the instance is told to stop."""
    return DrainOnSigterm(api_app(backend.settings, routes(backend)), backend.turns.drain)


def routes(backend: Backend) -> list[Route]:
    turns = backend.turns
    # So that a wrong setting stops the function as it starts.
    _ = backend.core, backend.browser_url
    bindings = Bindings(backend)

    async def own_session(request: ApiRequest) -> Record:
        return await turns.session(request.caller, _env(request), request.path_params["id"])

    @bindings.serves(operations.START_TURN)
    async def start(request: ApiRequest[TurnRequest, StreamQuery]) -> EventBatch | Response:
        access = Access.of_request(backend, request)
        # A malformed header is refused before the turn starts.
        last_event_id(request)
        async with request.queued_body(MAX_CHAT_BYTES) as body:
            context = access.context(body.store_id, _env(request), WriteTicket(via="agent"))
            turn = await turns.start(context, body)
        return await turn_response(backend, request, turn)

    @bindings.serves(operations.LIST_SESSIONS)
    async def sessions(request: ApiRequest[object, SessionsQuery]) -> SessionPage:
        query = request.read_query()
        return await archive.list_sessions(turns.documents, request.caller, _env(request), query)

    @bindings.serves(operations.READ_SESSION)
    async def read(request: ApiRequest[object, ReplayQuery]) -> SessionReplay:
        record = await own_session(request)
        return await archive.replay(turns.documents, record, request.read_query().get("cursor"))

    @bindings.serves(operations.DELETE_SESSION)
    async def delete(request: ApiRequest) -> DeletedSession:
        return await turns.delete(request.caller, _env(request), request.path_params["id"])

    @bindings.serves(operations.FOLLOW_TURN)
    async def events(request: ApiRequest[object, StreamQuery]) -> EventBatch | Response:
        return await turn_response(backend, request, latest_turn(await own_session(request)))

    @bindings.serves(operations.READ_SESSION_PICTURE)
    async def picture(request: ApiRequest) -> Response:
        record = await own_session(request)
        content, media_type = await archive.read_picture(backend.blobs, record, request.path_params["name"])
        headers = {"Cache-Control": "private, max-age=3600", "X-Content-Type-Options": "nosniff"}
        return Response(content, headers=headers, media_type=media_type)

    @bindings.serves(operations.STOP_TURN)
    async def stop(request: ApiRequest) -> Stopping:
        return await turns.stop(await own_session(request))

    return [
        *bindings.routes(),
        *conversations.routes(backend),
        *model_settings.routes(backend),
        *checkup.routes(backend, "agent"),
    ]


def _env(request: Request) -> Env:
    env: Env = request.path_params["env"]
    if env not in ("demo", "prod"):
        raise ApiError("not_found", 'The environments are "demo" and "prod".')
    return env
