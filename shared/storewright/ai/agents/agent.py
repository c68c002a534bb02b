"""An agent is data over the one loop."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import field, replace
from datetime import datetime
from typing import Any

from storewright.ai.loop.gate import ATTACHMENT, note_outside_text
from storewright.ai.loop.opening import open_to_continue, open_with_answer, open_with_message
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.prompts.rules import compose_rule
from storewright.ai.providers.types import Effort, ModelDriver, Part
from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import Reach, ToolContext
from storewright.api.contracts.turns import CardAnswer
from storewright.api.shapes import Shape
from storewright.content.comparison.titles import title_of_request
from storewright.content.documents.moments import zone_of
from storewright.content.documents.paths import WEB_SETTINGS
from storewright.content.documents.readings import Shown, joined
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json, encode


@frozen
class Screen:
    """What the model is `told` of what the person has open, and what its tools know of that."""

    told: Json
    editor: Json = field(default_factory=dict)


async def as_given(context: ToolContext, ctx: Shape) -> Screen:
    return Screen(ctx.model_dump(by_alias=True, exclude_defaults=True))


@frozen
class Agent:
    mode: str
    tools: Toolbox
    max_steps: int
    effort: Effort
    context: type[Shape]
    look: Callable[[ToolContext, Any], Awaitable[Screen]] = as_given
    # Rules that it always needs, and so has in its prompt.
    rules: tuple[str, ...] = ()
    # Its `ctx` is a snapshot that any request may renew, and its stream tells an editor more.
    is_scope: bool = False
    # Those of its tools that are not declared. It finds them with findTools, and runs them with callTool.
    on_demand: frozenset[str] = frozenset()

    @property
    def prompt(self) -> str:
        """The system prompt. Nothing in it changes from turn to turn, so that it stays cached."""
        return "\n".join(map(compose_rule, (f"agent-{self.mode}", *self.rules)))

    def setup(self, driver: ModelDriver, context: ToolContext, *, has_editor: bool = False) -> LoopSetup:
        """A model is offered only the tools that the caller may use."""
        tools = {name: tool for name, tool in self.tools.items() if tool.is_open_to(context)}
        unlisted = {name: tool for name, tool in tools.items() if name in self.on_demand}
        context = replace(context, reach=Reach(unlisted))
        setup = LoopSetup(driver, self.prompt, tools, context, self.max_steps, self.effort)
        return replace(setup, has_editor=has_editor and self.is_scope, is_detailed=self.is_scope)

    async def open(
        self,
        setup: LoopSetup,
        state: ChatState,
        message: str | None,
        answer: CardAnswer | None,
        ctx: Json,
        attached: Sequence[Part] = (),
    ) -> None:
        """Raises `nothing_pending`, with the state untouched, if there is nothing to run."""
        if message:
            store = replace(setup.context.store, shown=Shown())
            screen = await self.look(replace(setup.context, store=store), self.parse(ctx))
            context = await _described(setup.context, screen.told)
            await open_with_message(setup, state, [{"text": context}, *attached, {"text": message}])
            state.change_title = title_of_request(message)
            state.editor = screen.editor
            if attached:
                note_outside_text(state, ATTACHMENT)
            state.read = joined(state.read, store.shown.readings)
            return
        renewed = await self.look(setup.context, self.parse(ctx)) if ctx and self.is_scope else None
        if answer:
            open_with_answer(setup, state, answer)
        else:
            open_to_continue(state)
        if renewed:
            state.editor = renewed.editor

    def parse(self, ctx: Json) -> Shape:
        try:
            return self.context.parse(ctx)
        except ApiError as error:
            raise ApiError("invalid", f'In the context of the "{self.mode}" agent: {error.message}') from None


async def _described(context: ToolContext, told: Json) -> str:
    root = await context.store.root()
    collections = await context.store.collections()
    web = await context.store.find(str(WEB_SETTINGS), fields=["timeZone"])
    zone = zone_of(web["values"] if web else None)
    facts: Json = {
        "today": datetime.now(zone).date().isoformat(),
        "timeZone": str(zone),
        "storeId": context.store.store_id,
        "name": root["name"],
        "env": context.store.env,
        "locales": root["locales"],
        "collections": [
            {key: row[key] for key in ("key", "label", "route") if key in row} for row in collections
        ],
        "role": context.caller.role,
    }
    if context.read_only:
        facts["readOnly"] = True
    if told:
        facts["open"] = told
    # A store's own text must not be able to close the tag.
    return "<context>" + encode(facts).decode().replace("<", "\\u003c") + "</context>"
