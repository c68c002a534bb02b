"""The events of a turn, as they are streamed and stored."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.errors import ErrorCode
from storewright.jsontext import Json

TurnStatus = Literal["done", "paused", "truncated", "aborted", "interrupted"]


class TokenCounts(TypedDict):
    input: int
    output: int
    cached: int
    cacheWrite: int
    costUsd: float
    unpriced: NotRequired[
        Annotated[bool, Field(description="A model's price is unknown, so the cost is too low.")]
    ]


class StepUsage(TokenCounts):
    model: str
    purpose: NotRequired[
        Annotated[str, Field(description="Set for a call that is not a step, such as a summary.")]
    ]
    estimated: NotRequired[
        Annotated[bool, Field(description="The call was cancelled before the provider counted it.")]
    ]
    dummySignatures: NotRequired[int]
    thinkingDropped: NotRequired[int]


class TurnUsage(TokenCounts):
    dummySignatures: int
    thinkingDropped: int
    steps: list[StepUsage]


class SessionEvent(TypedDict):
    """The first event of every turn."""

    type: Literal["session"]
    sessionId: str
    turnId: str
    model: str
    warning: NotRequired[str]


class TextEvent(TypedDict):
    """The next piece of the answer, or of the model's reasoning."""

    type: Literal["text", "reasoning"]
    text: str


class ResetEvent(TypedDict):
    """Drop this step's text and reasoning: it is being retried."""

    type: Literal["reset"]


class ToolEvent(TypedDict):
    """A tool's call has started, or has ended."""

    type: Literal["tool"]
    callId: str
    name: str
    status: Literal["start", "ok", "error"]
    summary: str
    error: NotRequired[Annotated[str, Field(description="An error code, or an attached editor's own.")]]
    paths: NotRequired[Annotated[list[str], Field(description="What the call wrote.")]]
    ms: NotRequired[int]
    picture: NotRequired[
        Annotated[str, Field(description="The name of the picture that the model was shown.")]
    ]
    input: NotRequired[
        Annotated[Json, Field(description="The arguments, at the start of a call in a scope.")]
    ]


class StepEvent(TypedDict):
    """One step's usage. Only the Site and Content scopes send it."""

    type: Literal["step"]
    usage: StepUsage


class EditorRequest(TypedDict):
    """A call that the attached editor is to run."""

    requestId: str
    callId: str
    toolName: str
    input: Json
    storeId: str
    env: str
    changeId: str
    idempotencyKey: str


class ToolRequestEvent(EditorRequest):
    """The attached editor is to run a tool, and to post its result."""

    type: Literal["toolRequest"]


class CardReview(TypedDict):
    """The review of what a call would do."""

    # The keys with which `/project/review` and the routes below it give all of it.
    of: Json
    summary: str
    # The first lines.
    headlines: list[str]


class Card(TypedDict):
    """A question for the person: to allow a call, or to pick a value."""

    callId: str
    name: str
    kind: Literal["confirm", "picker"]
    args: Json
    # On a confirmation: what the call will do, in a sentence for the person.
    title: NotRequired[str]
    review: NotRequired[CardReview]
    reasons: NotRequired[list[str]]
    paths: NotRequired[list[str]]


class InteractiveEvent(Card):
    """A card. The turn pauses until a request brings the `answer`."""

    type: Literal["interactive"]


class DesignEvent(TypedDict):
    """A design preview."""

    type: Literal["design"]
    previewId: str
    tokens: Json
    html: Annotated[str, Field(description="A whole page with no script. Show it in a sandboxed frame.")]
    url: NotRequired[str]


class TruncatedEvent(TypedDict):
    """A limit was reached. A request with only the `sessionId` continues the turn."""

    type: Literal["truncated"]
    reason: str | None
    message: NotRequired[str]


class DoneEvent(TypedDict):
    """The turn has ended, and has not failed."""

    type: Literal["done"]
    status: TurnStatus
    message: NotRequired[str]
    usage: TurnUsage
    changeId: NotRequired[str]


class ErrorEvent(TypedDict):
    """The turn has failed."""

    type: Literal["error"]
    error: ErrorCode
    message: str
    usage: NotRequired[TurnUsage]
    changeId: NotRequired[str]


# What a session keeps of a turn, for the person to read again.
ShownEvent = TextEvent | ToolEvent | InteractiveEvent | DesignEvent | TruncatedEvent
# A stream ends with exactly one of these.
LastEvent = DoneEvent | ErrorEvent
TurnEvent = SessionEvent | ResetEvent | StepEvent | ToolRequestEvent | ShownEvent | LastEvent
