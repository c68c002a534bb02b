"""The agents, by the `mode` that a request names."""

from functools import partial
from typing import Any

from storewright.ai.agents import contexts
from storewright.ai.agents.agent import Agent, Screen
from storewright.ai.tools import open_item
from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import Tool, ToolContext
from storewright.ai.tools.registry import in_toolset, tools_on
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from storewright.jsontext import size_of

_READS = "readRule readStoreDocument listStoreCollection searchStore listCollections"
# Past this, an open item is left for the model to read.
_SHOWN_BYTES = 30_000


def _toolbox(names: str, *own: Tool[Any]) -> Toolbox:
    shared = tools_on("agent")
    tools = (*(shared[name] for name in names.split()), *own)
    return {tool.name: tool for tool in tools}


async def _open_item(folder: str, key: str, context: ToolContext, ctx: Shape) -> Screen:
    unsaved = ctx.model_dump(by_alias=True, exclude_none=True)
    path = f"{folder}/{unsaved.pop(key).strip('/').removeprefix(f'{folder}/')}"
    stored = await context.store.current(path)
    unsaved = {name: value for name, value in unsaved.items() if value != stored["values"].get(name)}
    values = stored["values"] | unsaved
    told = {"path": path, "unsaved": list(unsaved)} | (
        {"values": values} if size_of(values) < _SHOWN_BYTES else {}
    )
    return Screen(told, {"path": path, "version": stored["rev"], "unsaved": unsaved})


async def _open_page(context: ToolContext, ctx: contexts.WebContext) -> Screen:
    told = ctx.model_dump(by_alias=True, exclude_defaults=True, exclude={"fail_read", "values"})
    told["path"] = (await context.store.read(ctx.path, fields=["title"]))["path"]
    return Screen(told | ({"unsaved": ctx.values} if ctx.values else {}), {"failRead": ctx.fail_read})


CODE_AGENT = Agent("code", tools_on("agent"), 32, "medium", contexts.CodeContext)
_OTHERS = (
    Agent(
        "web",
        _toolbox(
            f"{_READS} updateStoreDocument updateStoreDocuments deleteStoreKeys writeSchema "
            "writeStoreElement renderPage resolveAddress",
            open_item.builder_read_template,
            open_item.builder_write_template,
            *in_toolset("files", tools_on("agent")),
        ),
        12,
        "medium",
        contexts.WebContext,
        _open_page,
        ("handlebars-binding", "css-scoping", "design-tokens"),
    ),
    Agent(
        "design",
        _toolbox(f"{_READS} listStoreFiles listTemplateAssets", *in_toolset("design", tools_on("agent"))),
        12,
        "high",
        contexts.DesignContext,
        rules=("design-onboarding", "preview-components"),
    ),
    Agent(
        "schema",
        _toolbox(_READS, open_item.read_context, open_item.propose_schema),
        10,
        "low",
        contexts.SchemaContext,
        partial(_open_item, "schemas", "schemaId"),
        ("field-kinds",),
    ),
    Agent(
        "template",
        _toolbox(_READS, open_item.read_context, open_item.write_open_template),
        8,
        "low",
        contexts.TemplateContext,
        partial(_open_item, "templates/store", "templateId"),
        ("store-templates", "handlebars-binding"),
    ),
    Agent(
        "element",
        _toolbox(_READS, open_item.read_context, open_item.write_element),
        8,
        "low",
        contexts.ElementContext,
        partial(_open_item, "elements", "elementId"),
        ("element-kits", "handlebars-binding", "css-scoping", "design-tokens"),
    ),
)
_LOADED = {agent.mode: agent for agent in (CODE_AGENT, *_OTHERS)}
SCOPES = ("site", "content")
MODES = (*_LOADED, *SCOPES)


def agent_for(mode: str) -> Agent:
    if mode not in MODES:
        raise ApiError("invalid", f'There is no mode "{mode[:40]}". The modes are: {", ".join(MODES)}.')
    if mode in _LOADED:
        return _LOADED[mode]
    from storewright.ai.agents.scopes import SCOPE_AGENTS

    return next(agent for agent in SCOPE_AGENTS if agent.mode == mode)
