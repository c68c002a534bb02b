"""Conversations in the Site and Content scopes, and the bridge on which an editor answers tool requests."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.bridge_lines import BridgeLine
from storewright.api.contracts.models import Acknowledged, StoreQuery
from storewright.api.contracts.operation import Operation, Stream
from storewright.api.contracts.turns import (
    OWN_SESSION,
    Approval,
    CardAnswer,
    DeletedSession,
    EventBatch,
    ReplayQuery,
    SessionReplay,
    SessionSummary,
    Stopping,
    StreamQuery,
)
from storewright.api.shapes import Shape
from storewright.jsontext import Json


class ConversationChange(Shape):
    title: str | None = Field(default=None, max_length=200)
    # "" goes back to the operator's models.
    credential_id: str | None = Field(default=None, max_length=100)
    model_id: str | None = Field(default=None, max_length=200)


class NewConversation(ConversationChange):
    scope: str


class ChatBlock(Shape):
    kind: Literal["text", "image"]
    text: str = ""
    mime_type: str = ""
    data: str = ""


class ChatBody(Shape):
    conversation_id: str = Field(max_length=100)
    # With none, and no answer, the last turn continues.
    content: list[ChatBlock] = Field(default_factory=list, max_length=9)
    snapshot: Json | None = None
    # Whether an editor will answer tool requests. By default, whether a snapshot is sent.
    editor: bool | None = None
    approval: Approval | None = None
    answer: CardAnswer | None = None
    request_id: str | None = None


class ToolAnswer(Shape):
    bridge_id: str = Field(max_length=100)
    request_id: str = Field(max_length=100)
    # A tool's own result, or `{ok, data?, error?, images?}`.
    result: Json
    snapshot: Json | None = None


class ConversationQuery(StoreQuery, ReplayQuery):
    """The cursor pages through the conversation's turns."""


class ConversationsQuery(StoreQuery, total=False):
    scope: str
    cursor: str


class LinesQuery(StoreQuery, StreamQuery):
    """With `poll`, the answer is a batch of events rather than lines."""


class ConversationSettings(TypedDict):
    id: str
    scope: str
    credentialId: str | None
    modelId: str | None


class ConversationSummary(SessionSummary, ConversationSettings):
    """A conversation, without its turns."""


class ConversationReplay(SessionReplay, ConversationSettings):
    """A conversation, with its turns and whatever is pending."""


class ConversationPage(TypedDict):
    conversations: list[ConversationSummary]
    cursor: NotRequired[str]


class CreatedConversation(TypedDict):
    conversation: ConversationSummary


class WholeConversation(TypedDict):
    conversation: ConversationReplay


LINE_STREAM = Stream("application/x-ndjson", BridgeLine)

CHAT = Operation(
    "POST",
    "/admin/api/ai/chat/{scope}",
    "Start a turn in a conversation, and stream its lines.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    body=ChatBody,
    query=LinesQuery,
    answer=EventBatch,
    stream=LINE_STREAM,
)
ANSWER_TOOL_REQUEST = Operation(
    "POST",
    "/admin/api/ai/tool-result",
    "Answer a toolRequest.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    body=ToolAnswer,
    query=StoreQuery,
    answer=Acknowledged,
)
LIST_CONVERSATIONS = Operation(
    "GET",
    "/admin/api/ai/conversations",
    "List your conversations, latest first.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=ConversationsQuery,
    answer=ConversationPage,
)
CREATE_CONVERSATION = Operation(
    "POST",
    "/admin/api/ai/conversations",
    "Begin a conversation.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    body=NewConversation,
    query=StoreQuery,
    answer=CreatedConversation,
    status=201,
)
READ_CONVERSATION = Operation(
    "GET",
    "/admin/api/ai/conversations/{id}",
    "Read a conversation, with its turns and whatever is pending.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    query=ConversationQuery,
    answer=WholeConversation,
)
CHANGE_CONVERSATION = Operation(
    "PUT",
    "/admin/api/ai/conversations/{id}",
    "Change a conversation's title or model.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    body=ConversationChange,
    query=ConversationQuery,
    answer=WholeConversation,
)
DELETE_CONVERSATION = Operation(
    "DELETE",
    "/admin/api/ai/conversations/{id}",
    "Delete a conversation and its attachments.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    query=StoreQuery,
    answer=DeletedSession,
)
FOLLOW_CHAT = Operation(
    "GET",
    "/admin/api/ai/conversations/{id}/events",
    "Stream the latest turn's lines after Last-Event-ID. Past its end, the answer is 204.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    query=LinesQuery,
    answer=EventBatch,
    stream=LINE_STREAM,
)
STOP_CHAT = Operation(
    "POST",
    "/admin/api/ai/conversations/{id}/stop",
    "Stop the running turn.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    query=StoreQuery,
    answer=Stopping,
)
READ_PICTURE = Operation(
    "GET",
    "/admin/api/ai/conversations/{id}/messages/{turn}/images/{number}",
    "Read a picture that came with a message. `turn` counts from 1, and `number` from 0.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    query=StoreQuery,
    sends="image/*",
)
