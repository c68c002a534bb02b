"""What a Python program calls to run the agents and tools itself. `storewright` exports it."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import field, replace
from typing import Any, Literal, Required, TypedDict, Unpack

from storewright.ai.agents.agent import Agent
from storewright.ai.agents.modes import CODE_AGENT, agent_for
from storewright.ai.agents.unhosted import run_turn
from storewright.ai.loop.abort import AbortError, AbortSignal
from storewright.ai.loop.compaction import compact
from storewright.ai.loop.setup import Host, LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.providers.registry import Providers
from storewright.ai.providers.types import ModelDriver
from storewright.ai.tools import toolsets as sets
from storewright.ai.tools.finding import FINDING
from storewright.ai.tools.kit.dispatch import dispatch, find_tool
from storewright.ai.tools.kit.facilities import Facilities
from storewright.ai.tools.kit.tool import ToolContext, ToolHints
from storewright.ai.turns.limits import TurnLimits
from storewright.ai.turns.sessions import loaded_state, saved_state
from storewright.api.contracts.events import Card, TurnEvent, TurnUsage
from storewright.api.contracts.turns import Approval, CardAnswer
from storewright.api.http import HttpCoreApi
from storewright.api.seam import CoreApi, StoreClient, WriteTicket, caller_behind
from storewright.errors import ApiError, ErrorCode
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.net.fetch import Fetcher

_HISTORY_FORMAT = 1


class TurnOptions(TypedDict, total=False):
    store_id: Required[str]
    message: str
    # The history of an earlier result.
    history: Json | None
    answer: Json
    ctx: Json
    env: Literal["demo", "prod"]
    model: str
    approval: Json
    emit: Callable[[TurnEvent], None]
    signal: AbortSignal
    # Leave the model's thoughts in the history, for later turns.
    keep_thoughts: bool
    # Keys and other settings, by the names of their variables. Default: the environment.
    settings: Mapping[str, str]


@frozen
class AgentResult:
    status: Literal["done", "paused", "truncated", "aborted", "error"]
    text: str
    usage: TurnUsage
    # JSON, to be kept as it is and passed to the next turn.
    history: Json | None
    first_write_seen: bool
    # The card that is waiting, when paused.
    pending: Card | None = None
    change_id: str | None = None
    error: ErrorCode | None = None
    message: str | None = None


@frozen
class McpTool:
    name: str
    description: str
    input_schema: Json
    annotations: ToolHints
    _context: ToolContext = field(repr=False)
    _settings: Mapping[str, str] = field(repr=False)

    async def call(self, arguments: Json | None = None) -> Json:
        """A failure is a result too."""
        async with aclosing(Providers.from_env(self._settings)) as providers:
            context = replace(self._context, facilities=_facilities(providers, self._settings))
            return await dispatch(sets.offered("mcp"), context, self.name, arguments)


def make_core_api(url: str, token: str) -> HttpCoreApi:
    """`await core_api(route, body)`, against the admin function. Use it in `async with`."""
    return HttpCoreApi(url, token)


async def build_mcp_tools(
    core_api: CoreApi,
    *,
    store_id: str,
    env: Literal["demo", "prod"] = "demo",
    toolsets: str = "default",
    settings: Mapping[str, str] | None = None,
) -> list[McpTool]:
    """The tools that this token may call, for an MCP server of your own."""
    context = await _context(core_api, store_id, env, "mcp")
    tools = sets.within(sets.offered("mcp"), sets.chosen(toolsets) or sets.DEFAULT).values()
    # The program picks what its server lists, so nothing is left to be found.
    described = (tool.listing() for tool in tools if tool.is_open_to(context) and tool.name not in FINDING)
    given = os.environ if settings is None else settings
    return [
        McpTool(t["name"], t["description"], t["inputSchema"], t["annotations"], context, given)
        for t in described
    ]


async def run_code_agent(core_api: CoreApi, **options: Unpack[TurnOptions]) -> AgentResult:
    """Runs a turn of the code agent. If the signal fires, it returns `aborted` with the given history."""
    return await _run(CODE_AGENT, core_api, options)


async def run_web_agent(core_api: CoreApi, **options: Unpack[TurnOptions]) -> AgentResult:
    return _unless_aborted(await _run(agent_for("web"), core_api, options))


async def run_design_agent(core_api: CoreApi, **options: Unpack[TurnOptions]) -> AgentResult:
    return _unless_aborted(await _run(agent_for("design"), core_api, options))


async def run_schema_agent(core_api: CoreApi, **options: Unpack[TurnOptions]) -> AgentResult:
    return _unless_aborted(await _run(agent_for("schema"), core_api, options))


async def run_template_agent(core_api: CoreApi, **options: Unpack[TurnOptions]) -> AgentResult:
    return _unless_aborted(await _run(agent_for("template"), core_api, options))


async def run_element_agent(core_api: CoreApi, **options: Unpack[TurnOptions]) -> AgentResult:
    return _unless_aborted(await _run(agent_for("element"), core_api, options))


async def run_tool_loop(
    core_api: CoreApi,
    *,
    system: str,
    tools: Sequence[str],
    max_steps: int = 12,
    **options: Unpack[TurnOptions],
) -> AgentResult:
    """An agent of your own: your prompt, and some of the code agent's tools by name."""
    named = {name: find_tool(CODE_AGENT.tools, name) for name in tools}
    agent = replace(CODE_AGENT, tools=named, on_demand=frozenset())
    return _unless_aborted(await _run(agent, core_api, options, system=system, max_steps=max_steps))


def _unless_aborted(result: AgentResult) -> AgentResult:
    if result.status == "aborted":
        raise AbortError("stopped")
    return result


async def _run(agent: Agent, core_api: CoreApi, options: TurnOptions, **own: Any) -> AgentResult:
    if unknown := sorted(options.keys() - TurnOptions.__annotations__.keys()):
        raise TypeError(f"Unexpected argument {unknown[0]!r}")
    history = options.get("history")
    settings = options.get("settings", os.environ)
    if history and history.get("format") != _HISTORY_FORMAT:
        raise ApiError("invalid", "This history is not one that this version returned.")
    prior = loaded_state(history["state"], history["contents"]) if history else ChatState()
    answer = CardAnswer.parse(options["answer"]) if "answer" in options else None
    context = await _context(core_api, options["store_id"], options.get("env", "demo"), "agent")
    context.caller.require("ai.chat")
    async with aclosing(Providers.from_env(settings)) as providers:
        await providers.look_up(options.get("model"))
        context = replace(context, facilities=_facilities(providers, settings))
        setup = replace(
            agent.setup(providers.driver(options.get("model")), context),
            approval=Approval.parse(options.get("approval", {})),
            emit=options.get("emit", lambda event: None),
            signal=options.get("signal") or AbortSignal(),
            host=_Compacting(providers.cheap_driver()),
            keeps_thoughts=options.get("keep_thoughts", False),
            **own,
        )
        turn = await run_turn(setup, prior, options.get("message"), answer, agent, options.get("ctx"))
    ending = turn.ending
    state = turn.state
    if ending.status != "aborted" and state is not prior:
        history = {"format": _HISTORY_FORMAT, "state": saved_state(state), "contents": state.contents}
    error = ending.error if ending.status == "error" else None
    return AgentResult(
        ending.status,
        turn.text,
        turn.usage,
        history,
        state.first_write_seen,
        state.pending if ending.status == "paused" else None,
        turn.change_id,
        error,
        ending.message,
    )


class _Compacting(Host):
    def __init__(self, summariser: ModelDriver) -> None:
        self._summariser: ModelDriver | None = summariser

    async def before_step(self, setup: LoopSetup, state: ChatState) -> None:
        if (
            self._summariser
            and await compact(setup, state, self._summariser, TurnLimits.history_bytes) == "failed"
        ):
            self._summariser = None


async def _context(core_api: CoreApi, store_id: str, env: Literal["demo", "prod"], via: str) -> ToolContext:
    caller = await caller_behind(core_api)
    caller.require_store(store_id)
    return ToolContext(StoreClient(core_api, store_id, env, WriteTicket(via=via)), caller)


def _facilities(providers: Providers, settings: Mapping[str, str]) -> Facilities:
    return Facilities(providers, fetcher=Fetcher.from_env(settings))
