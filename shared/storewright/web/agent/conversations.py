"""The agent function's routes for the Site and Content scopes: chat, tool results and conversations."""

from typing import Literal

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.ai.agents.modes import SCOPES
from storewright.ai.loop.gate import Approval
from storewright.ai.loop.opening import Answer
from storewright.ai.turns import archive, bridge, conversations
from storewright.ai.turns.conversations import ConversationChange, NewConversation
from storewright.ai.turns.request import TurnRequest
from storewright.ai.turns.sessions import TurnRef, turn_key
from storewright.api.seam import WriteTicket
from storewright.api.shapes import Shape
from storewright.content.documents.limits import check_json
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Record, get
from storewright.web.agent.model_settings import PREFIX
from storewright.web.agent.streams import NDJSON, turn_response
from storewright.web.backend import Backend
from storewright.web.common.http import MAX_CHAT_BYTES, json_response, queued_json, read_json
from storewright.web.common.tool_access import Access, chatter_in_store


class Block(Shape):
    kind: Literal["text", "image"]
    text: str = ""
    mime_type: str = ""
    data: str = ""


class ChatBody(Shape):
    conversation_id: str = Field(max_length=100)
    # With none, and no answer, the last turn continues.
    content: list[Block] = Field(default_factory=list, max_length=9)
    snapshot: Json | None = None
    # Whether an editor will answer tool requests. By default, whether a snapshot is sent.
    editor: bool | None = None
    approval: Approval | None = None
    answer: Answer | None = None
    request_id: str | None = None

    def as_turn(self, session: Json) -> TurnRequest:
        choice, texts = (
            session.get("choice", {}),
            [block.text for block in self.content if block.kind == "text"],
        )
        images = [{"data": b.data, "mimeType": b.mime_type} for b in self.content if b.kind == "image"]
        body = self.model_dump(by_alias=True, include={"approval", "answer", "request_id"})
        body |= {
            "storeId": session["storeId"],
            "sessionId": self.conversation_id,
            "mode": session["turn"]["mode"],
        }
        body |= {"model": choice.get("modelId") or None, "credentialId": choice.get("credentialId") or None}
        has_editor = (self.snapshot is not None or None) if self.editor is None else self.editor
        return TurnRequest.parse(
            body
            | {
                "message": "\n\n".join(texts) or None,
                "attachments": images,
                "ctx": self.snapshot,
                "editor": has_editor,
            }
        )


def routes(backend: Backend) -> list[Route]:
    turns = backend.turns

    async def own(request: Request, conversation_id: str | None = None) -> tuple[Access, Record]:
        access, _ = await chatter_in_store(backend, request)
        return access, await turns.session(
            access.caller, "demo", conversation_id or request.path_params["id"]
        )

    async def chat(request: Request) -> Response:
        """Start a turn in a conversation, and stream its events as NDJSON."""
        access, _ = await chatter_in_store(backend, request)
        scope = _scope(request.path_params["scope"])
        async with queued_json(request, MAX_CHAT_BYTES) as data:
            check_json(data)
            body = ChatBody.parse(data)
            session = (await turns.session(access.caller, "demo", body.conversation_id)).data
            if session["turn"]["mode"] != scope:
                raise ApiError("invalid", f'This conversation is in the scope "{session["turn"]["mode"]}".')
            context = access.context(session["storeId"], "demo", WriteTicket(via="agent"))
            turn = await turns.start(context, body.as_turn(session))
        return await turn_response(backend, request, turn, NDJSON)

    async def tool_result(request: Request) -> Response:
        """Answer a toolRequest."""
        access, _ = await chatter_in_store(backend, request)
        async with queued_json(request, MAX_CHAT_BYTES) as data:
            check_json(data)
            await bridge.accept(turns.hosting, access.caller, bridge.ToolAnswer.parse(data))
        return json_response({"ok": True})

    async def all_conversations(request: Request) -> Response:
        """Your conversations, latest first; or a new one."""
        access, store_id = await chatter_in_store(backend, request)
        if request.method == "GET":
            asked = request.query_params
            scopes = [_scope(asked["scope"])] if "scope" in asked else list(SCOPES)
            return json_response(
                await conversations.listed(
                    turns.documents, access.caller, store_id, scopes, asked.get("cursor")
                )
            )
        wanted = NewConversation.parse(await read_json(request))
        _scope(wanted.scope)
        await check_credential(access, store_id, wanted)
        record = await conversations.create(turns.documents, access.caller, store_id, wanted)
        return json_response({"conversation": conversations.described(record)}, 201)

    async def check_credential(access: Access, store_id: str, wanted: ConversationChange) -> None:
        if wanted.credential_id:
            keyring = turns.hosting.keyring(store_id, access.caller.subject)
            keyring.endpoint(await keyring.load(), wanted.credential_id, {})

    async def conversation(request: Request) -> Response:
        """A conversation with its turns and whatever is pending; or change or delete it."""
        access, record = await own(request)
        if request.method == "DELETE":
            return json_response(await turns.delete(access.caller, "demo", record.key.id))
        if request.method == "PUT":
            wanted = ConversationChange.parse(await read_json(request))
            await check_credential(access, record.data["storeId"], wanted)
            record = await conversations.change(turns.documents, access.caller, record.key.id, wanted)
        replay = await archive.replay(turns.documents, record, request.query_params.get("cursor"))
        return json_response({"conversation": replay | conversations.described(record)})

    async def events(request: Request) -> Response:
        """The latest turn's lines after Last-Event-ID, then live."""
        _, record = await own(request)
        return await turn_response(
            backend, request, TurnRef(record.key.id, record.data["turn"]["number"]), NDJSON
        )

    async def stop(request: Request) -> Response:
        """Stop the running turn."""
        return json_response(await turns.stop((await own(request))[1]))

    async def image(request: Request) -> Response:
        """A picture that came with a message. `turn` counts from 1, and `number` from 0."""
        _, record = await own(request)
        turn, number = (request.path_params[key] for key in ("turn", "number"))
        is_place = all(text.isascii() and text.isdigit() and len(text) < 8 for text in (turn, number))
        account = await get(turns.documents, turn_key(record.key.id, int(turn))) if is_place else None
        images = (
            [f for f in account.data.get("files", ()) if f["mimeType"].startswith("image/")]
            if account
            else []
        )
        if (
            not is_place
            or int(number) >= len(images)
            or (content := await backend.blobs.get(images[int(number)]["blob"])) is None
        ):
            raise ApiError("not_found", "That message has no such picture.")
        headers = {"Cache-Control": "private, max-age=3600", "X-Content-Type-Options": "nosniff"}
        return Response(content, headers=headers, media_type=images[int(number)]["mimeType"])

    one = f"{PREFIX}/conversations/{{id}}"
    return [
        Route(f"{PREFIX}/chat/{{scope}}", chat, methods=["POST"]),
        Route(f"{PREFIX}/tool-result", tool_result, methods=["POST"]),
        Route(f"{PREFIX}/conversations", all_conversations, methods=["GET", "POST"]),
        Route(one, conversation, methods=["GET", "PUT", "DELETE"]),
        Route(f"{one}/events", events),
        Route(f"{one}/stop", stop, methods=["POST"]),
        Route(f"{one}/messages/{{turn}}/images/{{number}}", image),
    ]


def _scope(name: str) -> str:
    if name not in SCOPES:
        raise ApiError("invalid", f"The scopes are: {', '.join(SCOPES)}.")
    return name
