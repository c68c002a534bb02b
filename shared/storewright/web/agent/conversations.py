"""The agent function's routes for the Site and Content scopes: chat, tool results and conversations."""

from starlette.responses import Response
from starlette.routing import Route

from storewright.ai.agents.modes import SCOPES
from storewright.ai.turns import archive, bridge, conversations
from storewright.ai.turns.records import StoredSession
from storewright.ai.turns.sessions import ended_turn_in, latest_turn, session_in, turn_key
from storewright.api.contracts import conversations as operations
from storewright.api.contracts.conversations import (
    ChatBody,
    ConversationChange,
    ConversationPage,
    ConversationQuery,
    ConversationsQuery,
    CreatedConversation,
    LinesQuery,
    NewConversation,
    ToolAnswer,
    WholeConversation,
)
from storewright.api.contracts.models import Acknowledged, StoreQuery
from storewright.api.contracts.turns import AttachedFile, DeletedSession, EventBatch, Stopping, TurnRequest
from storewright.api.seam import WriteTicket
from storewright.errors import ApiError
from storewright.storage.records import DocumentStore, Record, get
from storewright.web.agent.stores import store_of
from storewright.web.agent.streams import NDJSON, turn_response
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import MAX_CHAT_BYTES
from storewright.web.common.tool_access import Access


def routes(backend: Backend) -> list[Route]:
    turns = backend.turns
    bindings = Bindings(backend)

    async def own_conversation(request: ApiRequest[object, StoreQuery]) -> Record:
        store_of(backend, request)
        return await turns.session(request.caller, "demo", request.path_params["id"])

    async def check_credential(request: ApiRequest, store_id: str, wanted: ConversationChange) -> None:
        if wanted.credential_id:
            keyring = turns.hosting.keyring(store_id, request.caller.subject)
            keyring.endpoint(await keyring.load(), wanted.credential_id, {})

    async def whole(request: ApiRequest[object, ConversationQuery], record: Record) -> WholeConversation:
        replay = await archive.replay(turns.documents, record, request.read_query().get("cursor"))
        return {"conversation": {**replay, **conversations.settings_of(record)}}

    @bindings.serves(operations.CHAT)
    async def chat(request: ApiRequest[ChatBody, LinesQuery]) -> EventBatch | Response:
        store_of(backend, request)
        access = Access.of_request(backend, request)
        scope = _scope(request.path_params["scope"])
        async with request.queued_body(MAX_CHAT_BYTES) as body:
            session = session_in(await turns.session(request.caller, "demo", body.conversation_id))
            if session["turn"]["mode"] != scope:
                raise ApiError("invalid", f'This conversation is in the scope "{session["turn"]["mode"]}".')
            context = access.context(session["storeId"], "demo", WriteTicket(via="agent"))
            turn = await turns.start(context, _as_turn(body, session))
        return await turn_response(backend, request, turn, NDJSON)

    @bindings.serves(operations.ANSWER_TOOL_REQUEST)
    async def tool_result(request: ApiRequest[ToolAnswer, StoreQuery]) -> Acknowledged:
        store_of(backend, request)
        async with request.queued_body(MAX_CHAT_BYTES) as body:
            await bridge.accept(turns.hosting, request.caller, body)
        return {"ok": True}

    @bindings.serves(operations.LIST_CONVERSATIONS)
    async def listed(request: ApiRequest[object, ConversationsQuery]) -> ConversationPage:
        store_id = store_of(backend, request)
        query = request.read_query()
        scopes = [_scope(query["scope"])] if "scope" in query else list(SCOPES)
        return await conversations.listed(
            turns.documents, request.caller, store_id, scopes, query.get("cursor")
        )

    @bindings.serves(operations.CREATE_CONVERSATION)
    async def create(request: ApiRequest[NewConversation, StoreQuery]) -> CreatedConversation:
        store_id = store_of(backend, request)
        wanted = await request.read_body()
        _scope(wanted.scope)
        await check_credential(request, store_id, wanted)
        record = await conversations.create(turns.documents, request.caller, store_id, wanted)
        return {"conversation": conversations.described(record)}

    @bindings.serves(operations.READ_CONVERSATION)
    async def read(request: ApiRequest[object, ConversationQuery]) -> WholeConversation:
        return await whole(request, await own_conversation(request))

    @bindings.serves(operations.CHANGE_CONVERSATION)
    async def change(request: ApiRequest[ConversationChange, ConversationQuery]) -> WholeConversation:
        record = await own_conversation(request)
        wanted = await request.read_body()
        await check_credential(request, session_in(record)["storeId"], wanted)
        changed = await conversations.change(turns.documents, request.caller, record.key.id, wanted)
        return await whole(request, changed)

    @bindings.serves(operations.DELETE_CONVERSATION)
    async def delete(request: ApiRequest[object, StoreQuery]) -> DeletedSession:
        store_of(backend, request)
        return await turns.delete(request.caller, "demo", request.path_params["id"])

    @bindings.serves(operations.FOLLOW_CHAT)
    async def events(request: ApiRequest[object, LinesQuery]) -> EventBatch | Response:
        return await turn_response(backend, request, latest_turn(await own_conversation(request)), NDJSON)

    @bindings.serves(operations.STOP_CHAT)
    async def stop(request: ApiRequest[object, StoreQuery]) -> Stopping:
        return await turns.stop(await own_conversation(request))

    @bindings.serves(operations.READ_PICTURE)
    async def picture(request: ApiRequest[object, StoreQuery]) -> Response:
        record = await own_conversation(request)
        place = request.path_params
        file = await _find_picture(turns.documents, record.key.id, place["turn"], place["number"])
        content = await backend.blobs.get(file["blob"]) if file else None
        if file is None or content is None:
            raise ApiError("not_found", "That message has no such picture.")
        headers = {"Cache-Control": "private, max-age=3600", "X-Content-Type-Options": "nosniff"}
        return Response(content, headers=headers, media_type=file["mimeType"])

    return bindings.routes()


def _as_turn(body: ChatBody, session: StoredSession) -> TurnRequest:
    choice = session.get("choice", {})
    texts = [block.text for block in body.content if block.kind == "text"]
    images = [block for block in body.content if block.kind == "image"]
    has_editor = body.editor
    if has_editor is None and body.snapshot is not None:
        has_editor = True
    return TurnRequest.parse(
        {
            "storeId": session["storeId"],
            "sessionId": body.conversation_id,
            "mode": session["turn"]["mode"],
            "model": choice.get("modelId") or None,
            "credentialId": choice.get("credentialId") or None,
            "message": "\n\n".join(texts) or None,
            "attachments": [{"data": image.data, "mimeType": image.mime_type} for image in images],
            "ctx": body.snapshot,
            "editor": has_editor,
            "approval": body.approval,
            "answer": body.answer,
            "requestId": body.request_id,
        }
    )


async def _find_picture(
    documents: DocumentStore, session_id: str, turn: str, number: str
) -> AttachedFile | None:
    if not all(text.isascii() and text.isdigit() and len(text) < 8 for text in (turn, number)):
        return None
    account = await get(documents, turn_key(session_id, int(turn)))
    files = ended_turn_in(account).get("files", []) if account else []
    pictures = [file for file in files if file["mimeType"].startswith("image/")]
    return pictures[int(number)] if int(number) < len(pictures) else None


def _scope(name: str) -> str:
    if name not in SCOPES:
        raise ApiError("invalid", f"The scopes are: {', '.join(SCOPES)}.")
    return name
