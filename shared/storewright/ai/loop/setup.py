"""What one run of the loop is given."""

from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from storewright.ai.loop.abort import AbortSignal
from storewright.ai.loop.gate import Approval
from storewright.ai.loop.history import exchanges, is_message, open_step, responses_in
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.ai.providers.types import Content, Effort, ModelDriver
from storewright.ai.providers.usage import Usage
from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import ToolContext
from storewright.content.documents.readings import Shown
from storewright.jsontext import Json

Emit = Callable[[Json], None]
T = TypeVar("T")
_REMOVAL_KEYS = ("removed", "removedSegments")


class Host:
    """Where the loop meets whoever runs it. This one keeps everything in memory."""

    async def save(self) -> None:
        """Make the chat's state durable. Called after a model step, before its tools run, and after them."""

    async def before_step(self, setup: "LoopSetup", state: ChatState) -> str | None:
        """A reason to end the turn here as truncated, if there is one."""
        return None

    async def hand_to_editor(self, call_id: str, ticket: Json) -> None:
        """Make these fields part of the ticket with which the editor runs this call."""

    async def ask_editor(self, request: Json) -> Json | None:
        """The editor's answer, `{result, files, editor?, shows?}`. None if it gives none in time."""
        return None

    async def before_write(self) -> None:
        """Raise, or fire the signal, if this run may no longer write."""


def _is_spoken(content: Content) -> bool:
    """A continued turn can open with notes alone, which are not the person's words."""
    return is_message(content) and not all(p.get("text", "").startswith("<note>") for p in content["parts"])


@dataclass(frozen=True)
class _Facts:
    # What the model had seen when it made its calls.
    seen: list[Content]
    # With the results that its step has had so far.
    contents: list[Content]
    signal: AbortSignal
    emit: Emit

    def show(self, event: Json) -> None:
        self.emit(event)

    def exchanges(self, *, since_message: bool = False) -> Iterator[tuple[str, Json, Json]]:
        spoken = [index for index, content in enumerate(self.contents) if _is_spoken(content)]
        start = spoken[-1] if since_message and spoken else 0
        return (
            (call["name"], call["args"], result) for _, _, call, result in exchanges(self.contents, start)
        )

    def removal_confirmed(self, key: str, removal: Json) -> bool:
        asked = confirmed = False
        for content in self.seen:
            confirmed |= asked and _is_spoken(content)
            for response in responses_in(content):
                result = response["response"]
                if response["name"] != "registerCollection" or result.get("key") != key:
                    continue
                if result.get("ok"):
                    asked = confirmed = False
                elif result.get("needsConfirmation"):
                    asked |= all(result.get(name) == removal.get(name) for name in _REMOVAL_KEYS)
        return confirmed

    async def race(self, work: Coroutine[Any, Any, T]) -> T:
        return await self.signal.race(work)


@dataclass(frozen=True)
class LoopSetup:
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

    @property
    def read_tools(self) -> set[str]:
        return {name for name, tool in self.tools.items() if tool.effect == "read"}

    def context_for(self, state: ChatState, call: OpenCall, *, replay_only: bool = False) -> ToolContext:
        store = self.context.store.with_ticket(
            change_id=state.change_id, key=call.id, replay_only=replay_only, read=state.read
        )
        gate = self.approval.gate(self.tools.get(call.call["name"]), state)
        store = replace(store.with_ticket(gate=gate), shown=Shown())
        facts = _Facts(state.contents[: open_step(state.contents)], state.contents, self.signal, self.emit)
        return replace(
            self.context,
            store=store,
            turn=facts,
            meter=self.usage,
            editor=state.editor,
        )
