"""What one run of the loop is given."""

from collections.abc import Callable, Coroutine, Iterator
from dataclasses import field, replace
from typing import Any, NotRequired, TypedDict, TypeVar

from storewright.ai.loop.abort import AbortSignal
from storewright.ai.loop.gate import gate_for
from storewright.ai.loop.history import answered_calls, is_message, open_step
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.ai.providers.types import Content, Declaration, Effort, InlineData, ModelDriver, Part
from storewright.ai.providers.usage import Usage
from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import Exchange, ToolContext
from storewright.api.contracts.events import DesignEvent, EditorRequest, TurnEvent
from storewright.api.contracts.turns import Approval
from storewright.content.documents.readings import Readings, Shown
from storewright.frozen import frozen
from storewright.jsontext import Json

Emit = Callable[[TurnEvent], None]
T = TypeVar("T")


class EditorTicket(TypedDict):
    """The part of a write's ticket that only the turn knows."""

    read: Readings
    earlierChanges: list[str]
    # A `Gate`'s fields.
    gate: dict[str, object] | None
    title: str | None


class EditorAnswer(TypedDict):
    """What came back from a call that the editor ran."""

    result: Json
    files: list[Part]
    shows: NotRequired[Readings]
    # The editor's snapshot after the call.
    editor: NotRequired[Json]


class Host:
    """Where the loop meets whoever runs it. This one keeps everything in memory."""

    async def save(self) -> None:
        """Make the chat's state durable. Called after a model step, before its tools run, and after them."""

    async def before_step(self, setup: "LoopSetup", state: ChatState) -> str | None:
        """A reason to end the turn here as truncated, if there is one."""
        return None

    async def hand_to_editor(self, call_id: str, ticket: EditorTicket) -> None:
        """Make these fields part of the ticket with which the editor runs this call."""

    async def ask_editor(self, request: EditorRequest) -> EditorAnswer | None:
        """The editor's answer, or None if it gives none in time."""
        return None

    async def keep_picture(self, picture: InlineData) -> Part:
        """The part that stands for a tool's picture in the history."""
        return {"inlineData": picture}

    async def before_write(self) -> None:
        """Raise, or fire the signal, if this run may no longer write."""


def _is_spoken(content: Content) -> bool:
    """Whether these are the person's words. A continued turn can open with notes alone."""
    return is_message(content) and not all(p.get("text", "").startswith("<note>") for p in content["parts"])


@frozen
class _Facts:
    """The `TurnFacts` of one call."""

    # What the model had seen when it made its calls.
    seen: list[Content]
    # With the results that its step has had so far.
    contents: list[Content]
    signal: AbortSignal
    emit: Emit

    def show(self, event: DesignEvent) -> None:
        self.emit(event)

    def exchanges(self, *, since_message: bool = False) -> Iterator[Exchange]:
        spoken = [index for index, content in enumerate(self.contents) if _is_spoken(content)]
        start = spoken[-1] if since_message and spoken else 0
        for answered in answered_calls(self.contents, start):
            yield answered.exchange

    def exchanges_by_message(self) -> list[list[Exchange]]:
        stretches: list[list[Content]] = [[]]
        for content in self.seen:
            if _is_spoken(content):
                stretches.append([])
            stretches[-1].append(content)
        return [[answered.exchange for answered in answered_calls(stretch)] for stretch in stretches]

    async def race(self, work: Coroutine[Any, Any, T]) -> T:
        return await self.signal.race(work)


@frozen
class LoopSetup:
    """The model, tools and host of one run of the loop."""

    driver: ModelDriver
    system: str
    tools: Toolbox
    context: ToolContext
    max_steps: int
    effort: Effort = "medium"
    approval: Approval = field(default_factory=Approval)
    emit: Emit = lambda event: None
    signal: AbortSignal = field(default_factory=AbortSignal)
    host: Host = field(default_factory=Host)
    usage: Usage = field(default_factory=Usage)
    has_editor: bool = False
    # Its stream also has each call's input and each step's usage.
    is_detailed: bool = False
    # The model's thoughts stay in the history after their turn.
    keeps_thoughts: bool = False

    @property
    def declarations(self) -> list[Declaration]:
        """What the model is shown. Finding a tool never adds to it, so that it stays cached."""
        unlisted = self.context.reach.unlisted
        return [tool.declaration for name, tool in self.tools.items() if name not in unlisted]

    @property
    def read_tools(self) -> set[str]:
        return {name for name, tool in self.tools.items() if tool.effect == "read"}

    def context_for(self, state: ChatState, call: OpenCall, *, replay_only: bool = False) -> ToolContext:
        store = self.context.store.with_ticket(
            change_id=state.change_id,
            title=state.change_title,
            key=call.id,
            replay_only=replay_only,
            read=state.read,
            earlier_changes=state.earlier_changes,
        )
        gate = gate_for(self.approval, self.tools.get(call.name), state)
        store = replace(store.with_ticket(gate=gate), shown=Shown())
        facts = _Facts(state.contents[: open_step(state.contents)], state.contents, self.signal, self.emit)
        return replace(
            self.context,
            store=store,
            turn=facts,
            meter=self.usage,
            editor=state.editor,
        )
