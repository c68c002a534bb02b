"""Turns, and the sessions that keep them."""

from typing import Any, Literal, NotRequired, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from storewright.api.contracts.events import Card, EditorRequest, LastEvent, ShownEvent, TurnEvent, TurnStatus
from storewright.api.contracts.operation import Operation, Stream
from storewright.api.contracts.route import StoreId
from storewright.api.shapes import Shape
from storewright.jsontext import Json, size_of

MAX_ATTACHMENTS = 30
MAX_MESSAGE_CHARACTERS = 200_000
_MAX_CTX_BYTES = 200_000

SessionStatus = Literal["new", "running", "error"] | TurnStatus


class Approval(Shape):
    """Which writes wait for the person. The tools in `allowed` never do."""

    mode: Literal["ask", "auto"] = "ask"
    allowed: list[str] = Field(default_factory=list, max_length=200)


class CardAnswer(Shape):
    call_id: str
    value: Any = None

    @model_validator(mode="after")
    def _has_value(self) -> Self:
        if self.value is None:
            raise ValueError('give a "value"; a confirm card takes "allow" or "deny"')
        return self


class Attachment(Shape):
    # In base64, or as a data: URL.
    data: str
    name: str = Field(default="", max_length=300)
    # Only a text's charset is taken from this. What a file is, its bytes say.
    mime_type: str = Field(default="", max_length=200)


class TurnRequest(Shape):
    store_id: str = Field(max_length=100)
    mode: str = "code"
    message: str | None = Field(default=None, max_length=MAX_MESSAGE_CHARACTERS)
    session_id: str | None = Field(default=None, min_length=1, max_length=100)
    # "" is the person's default, also where a turn would keep the model of the one before it.
    model: str | None = Field(default=None, max_length=200)
    # One of the caller's own keys, on which the whole turn then runs.
    credential_id: str | None = Field(default=None, max_length=100)
    attachments: list[Attachment] = Field(default_factory=list, max_length=MAX_ATTACHMENTS)
    ctx: Json = Field(default_factory=dict)
    approval: Approval = Field(default_factory=Approval)
    answer: CardAnswer | None = None
    request_id: str | None = Field(default=None, min_length=1, max_length=200)
    # The model may try to write, and is refused.
    read_only: bool = False
    # For the modes site and content: the caller will answer tool requests.
    editor: bool | None = None

    @property
    def text(self) -> str | None:
        if self.message and self.message.strip():
            return self.message
        return "(attached)" if self.attachments else None

    @model_validator(mode="after")
    def _is_one_request(self) -> Self:
        if self.text and self.answer:
            raise ValueError('Send a "message" or an "answer", not both')
        if self.mode not in ("site", "content") and size_of(self.ctx) > _MAX_CTX_BYTES:
            raise ValueError(f'"ctx" is at most {_MAX_CTX_BYTES // 1000} KB')
        return self


class SessionsQuery(Shape):
    store_id: StoreId
    limit: int = Field(default=25, ge=1, le=100)
    cursor: str | None = None


class ReplayQuery(TypedDict, total=False):
    cursor: str


class StreamQuery(TypedDict, total=False):
    poll: Literal["true"]


class NumberedEvent(TypedDict):
    id: int
    data: TurnEvent


class EventBatch(TypedDict):
    """The answer with `?poll=true`: the events so far, or none once the wait is over."""

    events: list[NumberedEvent]


class AttachedFile(TypedDict):
    name: str
    blob: str
    mimeType: str


class GivenAnswer(TypedDict):
    callId: str
    # Left out if it is very large.
    value: NotRequired[Any]


class TurnOpening(TypedDict, total=False):
    """What came with a turn's request, besides a message and files."""

    answer: GivenAnswer
    # The words of each part of the page that the person pointed at.
    parts: list[str]


class EndedTurn(TurnOpening):
    """The lasting account of a turn. It outlives the turn's events, and any compaction of the history."""

    turnId: str
    model: str | None
    startedAt: str
    number: int
    files: list[AttachedFile]
    message: str | None
    items: list[ShownEvent]
    ending: LastEvent
    lastEventId: int


class SessionSummary(TypedDict):
    sessionId: str
    storeId: str
    title: str
    mode: str
    model: str | None
    status: SessionStatus
    createdAt: str
    updatedAt: str


class SessionPage(TypedDict):
    sessions: list[SessionSummary]
    cursor: NotRequired[str]


class TurnUnderWay(TurnOpening):
    turnId: str
    message: str | None
    files: list[AttachedFile]


class SessionTurns(TypedDict):
    turns: list[EndedTurn]
    cursor: NotRequired[str]
    toolRequest: NotRequired[EditorRequest]
    running: NotRequired[TurnUnderWay]
    pending: NotRequired[Card]


class SessionReplay(SessionSummary, SessionTurns):
    """The ended turns, oldest first. A running turn is named, and its events have the rest."""


class Stopping(TypedDict):
    stopping: bool
    turnId: NotRequired[str]


class DeletedSession(TypedDict):
    deleted: str


EVENT_STREAM = Stream("text/event-stream", TurnEvent)
OWN_SESSION = "Only whoever began a session finds it."

START_TURN = Operation(
    "POST",
    "/agent/{env}",
    "Start a turn, and stream its events.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights="The turn's tools act with the caller's rights.",
    body=TurnRequest,
    query=StreamQuery,
    answer=EventBatch,
    stream=EVENT_STREAM,
)
LIST_SESSIONS = Operation(
    "GET",
    "/agent/{env}/sessions",
    "List your sessions, latest first.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=SessionsQuery,
    answer=SessionPage,
)
READ_SESSION = Operation(
    "GET",
    "/agent/{env}/sessions/{id}",
    "Read a session, with its turns and whatever is pending.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    query=ReplayQuery,
    answer=SessionReplay,
)
DELETE_SESSION = Operation(
    "DELETE",
    "/agent/{env}/sessions/{id}",
    "Delete a session and its attachments.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    answer=DeletedSession,
)
FOLLOW_TURN = Operation(
    "GET",
    "/agent/{env}/sessions/{id}/events",
    "Stream the latest turn's events after Last-Event-ID. Past its end, the answer is 204.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    query=StreamQuery,
    answer=EventBatch,
    stream=EVENT_STREAM,
)
READ_SESSION_PICTURE = Operation(
    "GET",
    "/agent/{env}/sessions/{id}/pictures/{name}",
    "Read a picture that a tool showed the model, or that came with a message.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    sends="image/*",
)
STOP_TURN = Operation(
    "POST",
    "/agent/{env}/sessions/{id}/stop",
    "Stop the running turn.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights=OWN_SESSION,
    answer=Stopping,
)
