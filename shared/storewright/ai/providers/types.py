"""What the loop and the drivers exchange."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NotRequired, Protocol, TypedDict

from storewright.errors import ErrorCode
from storewright.frozen import frozen
from storewright.jsontext import Json


class FunctionCall(TypedDict):
    name: str
    args: Json
    id: NotRequired[str]


class FunctionResponse(TypedDict):
    name: str
    response: Json
    id: NotRequired[str]
    # Its pictures, in a request. A history keeps them beside it, with `resultOf`.
    parts: NotRequired[list["Part"]]


class InlineData(TypedDict):
    mimeType: str
    data: str


class AttachmentRendition(TypedDict):
    """One form of an attached file, kept as a blob."""

    blob: str
    mimeType: str
    size: int
    pages: NotRequired[int]
    # What it lacks of the whole file, for the model to read.
    note: NotRequired[str]


class Part(TypedDict, total=False):
    """One logical piece of a message, shaped as Gemini shapes it, whoever produced it."""

    text: str
    thought: bool
    functionCall: FunctionCall
    functionResponse: FunctionResponse
    inlineData: InlineData
    # From the best to the smallest. Each request carries the one that fits, as `inlineData`.
    attachment: list[AttachmentRendition]
    # Of a picture that a tool gave: the place of that tool's result in the same content.
    resultOf: int
    thoughtSignature: str
    # A provider's block that has no Gemini shape, such as Claude's redacted thinking.
    opaque: Json
    # The provider whose signature, call id or opaque block this is. No other is ever sent them.
    issuer: str


class Content(TypedDict):
    role: Literal["user", "model"]
    parts: list[Part]


Effort = Literal["minimal", "low", "medium", "high"]
Stop = Literal["end", "tool_use", "max_tokens", "refusal", "error"]
OnDelta = Callable[[Literal["text", "reasoning", "reset"], str], None]


@frozen
class Declaration:
    name: str
    description: str
    parameters: Json


@frozen
class ModelRequest:
    system: str
    contents: Sequence[Content]
    tools: Sequence[Declaration] = ()
    effort: Effort = "medium"


@frozen
class CallUsage:
    """One billed model call. `input` includes `cached` and `cache_write`; `output`, `reasoning`."""

    model: str
    input: int = 0
    output: int = 0
    cached: int = 0
    cache_write: int = 0
    reasoning: int | None = None
    # Of `output`. A picture's tokens have a price of their own.
    image_output: int = 0
    # What the provider itself says that it charged.
    billed_usd: float | None = None


@dataclass
class Step:
    """One model step. Its `parts` may be kept, and its calls run, only after `end` or `tool_use`."""

    stop: Stop
    parts: list[Part] = field(default_factory=list)
    # Retries and server-side fallbacks are billed too; the call that answered comes last.
    usage: list[CallUsage] = field(default_factory=list)
    raw_stop: str | None = None
    # For any other stop: a stable code, and words for the person.
    error: ErrorCode | None = None
    message: str | None = None
    dummy_signatures: int = 0
    thinking_dropped: int = 0


class ModelDriver(Protocol):
    model: str

    async def step(self, request: ModelRequest, on_delta: OnDelta) -> Step:
        """Stream one step. A provider's failure is a `Step`, not an exception; cancelling aborts it."""
        ...
