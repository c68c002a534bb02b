"""The agent function: turns and sessions."""

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from storewright.ai.turns import archive
from storewright.ai.turns.request import TurnRequest
from storewright.ai.turns.sessions import TurnRef
from storewright.api.contracts.route import StoreId
from storewright.api.rights import Caller
from storewright.api.seam import WriteTicket
from storewright.api.shapes import Shape
from storewright.content.documents.limits import check_json
from storewright.content.documents.paths import Env
from storewright.errors import ApiError
from storewright.storage.records import Record
from storewright.web.agent import conversations, model_settings
from storewright.web.agent.shutdown import DrainOnSigterm
from storewright.web.agent.streams import last_event_id, turn_response
from storewright.web.backend import Backend
from storewright.web.common import checkup
from storewright.web.common.http import MAX_CHAT_BYTES, api_app, bearer_token, json_response, queued_json
from storewright.web.common.tool_access import Access


class SessionsQuery(Shape):
    store_id: StoreId
    limit: int = Field(default=25, ge=1, le=100)
    cursor: str | None = None


def app(backend: Backend) -> ASGIApp:
    """As a function of its own, which must also end its turns when the instance is told to stop."""
    return DrainOnSigterm(api_app(backend.settings, routes(backend)), backend.turns.drain)


def routes(backend: Backend) -> list[Route]:
    core, turns = backend.core, backend.turns

    async def chatter(request: Request) -> Caller:
        caller = await core.authenticate(bearer_token(request))
        caller.require("ai.chat")
        return caller

    async def own_session(request: Request) -> tuple[Caller, Record]:
        caller = await chatter(request)
        return caller, await turns.session(caller, _env(request), request.path_params["id"])

    async def start(request: Request) -> Response:
        access = await Access.of(backend, bearer_token(request))
        last_event_id(request)
        async with queued_json(request, MAX_CHAT_BYTES) as body:
            check_json(body)
            asked = TurnRequest.parse(body)
            context = access.context(asked.store_id, _env(request), WriteTicket(via="agent"))
            turn = await turns.start(context, asked)
        return await turn_response(backend, request, turn)

    async def events(request: Request) -> Response:
        _, session = await own_session(request)
        return await turn_response(backend, request, TurnRef(session.key.id, session.data["turn"]["number"]))

    async def stop(request: Request) -> Response:
        _, session = await own_session(request)
        return json_response(await turns.stop(session))

    async def sessions(request: Request) -> Response:
        caller, query = await chatter(request), SessionsQuery.parse(dict(request.query_params))
        page = await archive.list_sessions(turns.documents, caller, _env(request), **query.model_dump())
        return json_response(page)

    async def session(request: Request) -> Response:
        caller, record = await own_session(request)
        if request.method == "DELETE":
            return json_response(await turns.delete(caller, _env(request), record.key.id))
        return json_response(
            await archive.replay(turns.documents, record, request.query_params.get("cursor"))
        )

    return [
        Route("/agent/{env}", start, methods=["POST"]),
        Route("/agent/{env}/sessions", sessions),
        Route("/agent/{env}/sessions/{id}", session, methods=["GET", "DELETE"]),
        Route("/agent/{env}/sessions/{id}/events", events),
        Route("/agent/{env}/sessions/{id}/stop", stop, methods=["POST"]),
        *conversations.routes(backend),
        *model_settings.routes(backend),
        checkup.check_route(backend, "agent"),
        checkup.stream_route(backend),
    ]


def _env(request: Request) -> Env:
    env: Env = request.path_params["env"]
    if env not in ("demo", "prod"):
        raise ApiError("not_found", 'The environments are "demo" and "prod".')
    return env
