"""The shapes of a turn's context and events. A test holds real streams to them."""

from typing import Annotated, Literal

from pydantic import Field, RootModel

from storewright.api.shapes import Shape
from storewright.jsontext import Json


class Tokens(Shape):
    input: int
    output: int
    cached: int
    cache_write: int
    cost_usd: float
    unpriced: bool = Field(default=False, description="A model's price is unknown, so the cost is too low.")
    dummy_signatures: int = 0
    thinking_dropped: int = 0


class StepUsage(Tokens):
    model: str
    purpose: str | None = Field(
        default=None, description="Set for a call that is not a step, such as a summary."
    )
    estimated: bool = Field(
        default=False, description="The call was cancelled before the provider counted it."
    )


class Usage(Tokens):
    steps: list[StepUsage]


class SessionEvent(Shape):
    """Always first."""

    type: Literal["session"]
    session_id: str
    turn_id: str
    model: str
    warning: str | None = None


class TextEvent(Shape):
    """The next piece of the answer, or of the model's reasoning."""

    type: Literal["text", "reasoning"]
    text: str


class ResetEvent(Shape):
    """Drop this step's text and reasoning: it is being retried."""

    type: Literal["reset"]


class ToolEvent(Shape):
    type: Literal["tool"]
    call_id: str
    name: str
    status: Literal["start", "ok", "error"]
    summary: str
    error: str | None = None
    paths: list[str] | None = Field(default=None, description="What the call wrote.")
    ms: int | None = None
    input: Json | None = Field(default=None, description="The arguments, at the start of a call in a scope.")


class StepEvent(Shape):
    """One step's usage. Only in the Site and Content scopes."""

    type: Literal["step"]
    usage: StepUsage


class ToolRequestEvent(Shape):
    """The attached editor is to run a tool, and to post its result."""

    type: Literal["toolRequest"]
    request_id: str
    call_id: str
    tool_name: str
    input: Json
    store_id: str
    env: str
    change_id: str
    idempotency_key: str


class InteractiveEvent(Shape):
    """A card. The turn pauses until a request brings the `answer`."""

    type: Literal["interactive"]
    call_id: str
    name: str
    kind: Literal["confirm", "picker"]
    args: Json
    reasons: list[str] | None = None
    paths: list[str] | None = None


class DesignEvent(Shape):
    """A design preview."""

    type: Literal["design"]
    preview_id: str
    tokens: dict[str, object]
    html: str = Field(description="A whole page with no script. Show it in a sandboxed frame.")
    url: str | None = None


class TruncatedEvent(Shape):
    """A limit was reached. A request with only the `sessionId` continues the turn."""

    type: Literal["truncated"]
    reason: str | None = None


class DoneEvent(Shape):
    type: Literal["done"]
    status: Literal["done", "paused", "truncated", "aborted", "interrupted"]
    usage: Usage
    change_id: str | None = None


class ErrorEvent(Shape):
    type: Literal["error"]
    error: str
    message: str
    usage: Usage | None = None
    change_id: str | None = None


class TurnEvent(
    RootModel[
        Annotated[
            SessionEvent
            | TextEvent
            | ResetEvent
            | ToolEvent
            | StepEvent
            | ToolRequestEvent
            | InteractiveEvent
            | DesignEvent
            | TruncatedEvent
            | DoneEvent
            | ErrorEvent,
            Field(discriminator="type"),
        ]
    ]
):
    """The JSON `data` of one frame. A stream ends with exactly one `done` or `error`."""
