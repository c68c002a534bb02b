"""The agents, by the `mode` that a request names."""

from functools import partial
from typing import Any

from storewright.ai.agents import contexts
from storewright.ai.agents.agent import Agent, Screen
from storewright.ai.tools import open_item, toolsets
from storewright.ai.tools.kit.dispatch import Toolbox
from storewright.ai.tools.kit.tool import Tool, ToolContext
from storewright.ai.tools.registry import in_toolset, tools_on
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of

_READS = "readRule readStoreDocument listStoreCollection searchStore listCollections"
# Past this, an open item is left for the model to read.
_SHOWN_BYTES = 30_000


def _toolbox(names: str, *own: Tool[Any]) -> Toolbox:
    shared = tools_on("agent")
    tools = (*(shared[name] for name in names.split()), *own)
    return {tool.name: tool for tool in tools}


async def _open_item(folder: str, key: str, context: ToolContext, ctx: Shape) -> Screen:
    unsaved = ctx.model_dump(by_alias=True, exclude_none=True)
    item_id = unsaved.pop(key).strip("/").removeprefix(f"{folder}/")
    path = f"{folder}/{item_id}"
    stored = await context.store.current(path)
    unsaved = {name: value for name, value in unsaved.items() if value != stored["values"].get(name)}
    values = stored["values"] | unsaved
    told: Json = {"path": path, "unsaved": list(unsaved)}
    if size_of(values) < _SHOWN_BYTES:
        told["values"] = values
    return Screen(told, {"path": path, "version": stored["rev"], "unsaved": unsaved})


async def _open_page(context: ToolContext, ctx: contexts.WebContext) -> Screen:
    told = ctx.model_dump(by_alias=True, exclude_defaults=True, exclude={"fail_read", "values"})
    told["path"] = (await context.store.read(ctx.path, fields=["title"]))["path"]
    if ctx.values:
        told["unsaved"] = ctx.values
    return Screen(told, {"failRead": ctx.fail_read})


CODE_AGENT = Agent(
    "code",
    tools_on("agent"),
    max_steps=32,
    effort="medium",
    context=contexts.CodeContext,
    on_demand=frozenset(tools_on("agent").keys() - toolsets.shown(tools_on("agent")).keys()),
)
_OTHERS = (
    Agent(
        "web",
        _toolbox(
            f"{_READS} updateStoreDocument updateStoreDocuments deleteStoreKeys writeSchema "
            "writeStoreElement renderPage lookAtPage resolveAddress remember",
            open_item.builder_read_template,
            open_item.builder_write_template,
            *in_toolset("files", tools_on("agent")),
        ),
        max_steps=12,
        effort="medium",
        context=contexts.WebContext,
        look=_open_page,
        rules=("handlebars-binding", "css-scoping", "design-tokens"),
    ),
    Agent(
        "design",
        _toolbox(
            f"{_READS} listStoreFiles listTemplateAssets remember", *in_toolset("design", tools_on("agent"))
        ),
        max_steps=12,
        effort="high",
        context=contexts.DesignContext,
        rules=("design-onboarding", "preview-components"),
    ),
    Agent(
        "schema",
        _toolbox(_READS, open_item.read_context, open_item.propose_schema),
        max_steps=10,
        effort="low",
        context=contexts.SchemaContext,
        look=partial(_open_item, "schemas", "schemaId"),
        rules=("field-kinds",),
    ),
    Agent(
        "template",
        _toolbox(_READS, open_item.read_context, open_item.write_open_template),
        max_steps=8,
        effort="low",
        context=contexts.TemplateContext,
        look=partial(_open_item, "templates/store", "templateId"),
        rules=("store-templates", "handlebars-binding"),
    ),
    Agent(
        "element",
        _toolbox(_READS, open_item.read_context, open_item.write_element),
        max_steps=8,
        effort="low",
        context=contexts.ElementContext,
        look=partial(_open_item, "elements", "elementId"),
        rules=("element-kits", "handlebars-binding", "css-scoping", "design-tokens"),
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
