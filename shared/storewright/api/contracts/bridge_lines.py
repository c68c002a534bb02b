"""The lines in which a conversation streams a turn's events. Each has its event's `id`."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from storewright.api.contracts.events import (
    Card,
    DesignEvent,
    ResetEvent,
    TextEvent,
    ToolRequestEvent,
    TruncatedEvent,
    TurnStatus,
)
from storewright.errors import ErrorCode
from storewright.jsontext import Json


class NumberedLine(TypedDict):
    id: int


class ReadyLine(NumberedLine):
    """The first line of every turn. A tool's result names its `bridgeId`."""

    type: Literal["bridgeReady"]
    bridgeId: str
    turnId: str
    model: str
    warning: NotRequired[str]


class ToolCallLine(NumberedLine):
    type: Literal["toolCall"]
    toolCallId: str
    toolName: str
    input: Json
    status: Literal["pending"]


class ToolResultLine(NumberedLine):
    """A call that is `ok` has the `paths` that it wrote. Any other has an `error`, in words."""

    type: Literal["toolResult"]
    toolCallId: str
    toolName: str
    ok: bool
    paths: NotRequired[list[str]]
    error: NotRequired[str]


class PromptTokens(TypedDict):
    promptTokens: int
    cacheReadTokens: int
    cacheCreationTokens: int


class ContextLine(NumberedLine, PromptTokens):
    """The size of one step's prompt."""

    type: Literal["context"]
    contextTokens: int


class UsageLine(NumberedLine, PromptTokens):
    """The whole turn's usage, just before its last line."""

    type: Literal["usage"]
    completionTokens: int
    costUsd: float


class ConfirmLine(NumberedLine, Card):
    """A card. The turn pauses until a request brings the `answer`."""

    type: Literal["confirm"]


class DoneLine(NumberedLine):
    type: Literal["done"]
    status: TurnStatus
    message: NotRequired[str]
    changeId: NotRequired[str]


class ErrorLine(NumberedLine):
    type: Literal["error"]
    error: ErrorCode
    message: str
    changeId: NotRequired[str]


class TextLine(NumberedLine, TextEvent):
    """The next piece of the answer, or of the model's reasoning."""


class ResetLine(NumberedLine, ResetEvent):
    """Drop this step's text and reasoning: it is being retried."""


class ToolRequestLine(NumberedLine, ToolRequestEvent):
    """The editor is to run a tool, and to post its result."""


class DesignLine(NumberedLine, DesignEvent):
    """A design preview."""


class TruncatedLine(NumberedLine, TruncatedEvent):
    """A limit was reached. A request with no `content` continues the turn."""


BridgeLine = (
    ReadyLine
    | ToolCallLine
    | ToolResultLine
    | ContextLine
    | UsageLine
    | ConfirmLine
    | DoneLine
    | ErrorLine
    | TextLine
    | ResetLine
    | ToolRequestLine
    | DesignLine
    | TruncatedLine
)
