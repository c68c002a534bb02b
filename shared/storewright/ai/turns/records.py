"""A session as it is stored, and the receipt of a request that began a turn."""

from typing import Literal, NotRequired, TypedDict

from storewright.api.contracts.events import Card, EditorRequest, LastEvent, StepUsage
from storewright.api.contracts.turns import AttachedFile, TurnOpening


class SavedState(TypedDict):
    """A `ChatState` without its history. These are the keys that are read without loading it."""

    changeId: str
    written: list[str]
    pending: Card | None
    toolRequest: NotRequired[EditorRequest | None]


class SavedApproval(TypedDict):
    mode: Literal["ask", "auto"]
    allowed: list[str]


class NoTurnYet(TypedDict):
    """The ending of turn 0, which stands in until a conversation has had a turn."""

    status: Literal["new"]


class TurnSettings(TypedDict, total=False):
    """What an answer or a Continue inherits from the turn before it, beside its mode and model."""

    credentialId: str | None
    approval: SavedApproval
    readOnly: bool
    hasEditor: bool


class StoredTurn(TurnSettings):
    """A session's latest turn, with its lease. Turn 0 has only the required keys."""

    number: int
    started: float
    mode: str
    model: str | None
    # None while the turn runs.
    ending: LastEvent | NoTurnYet | None
    id: NotRequired[str]
    leaseUntil: NotRequired[float]
    files: NotRequired[list[AttachedFile]]
    # These three are kept only while the turn runs, for whoever finds it interrupted.
    opening: NotRequired[TurnOpening]
    message: NotRequired[str | None]
    usage: NotRequired[list[StepUsage]]
    # Whether the last save was before a model's step, rather than among its calls.
    inStep: NotRequired[bool]


class StartedTurn(TypedDict):
    """The turn that a request began, kept so that a repeat of the request begins no other."""

    sessionId: str
    turn: int


class ConversationChoice(TypedDict, total=False):
    credentialId: str
    modelId: str


class StoredSession(TypedDict):
    storeId: str
    env: str
    subject: str
    title: str
    created: float
    turn: StoredTurn
    # The ids of the history's segments, in order.
    segments: list[str]
    state: SavedState
    # Only a conversation has one.
    choice: NotRequired[ConversationChoice]
