"""Storewright: AI agents that build and run a website or shop. What is not in `__all__` is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from storewright.ai.loop.abort import AbortError, AbortSignal
    from storewright.ai.prompts.rules import compose_rule
    from storewright.api.seam import CoreApi
    from storewright.content.documents.paths import RESERVED_KEYS
    from storewright.content.fields.declarations import FIELD_KINDS
    from storewright.embedding import (
        AgentResult,
        McpTool,
        TurnOptions,
        build_mcp_tools,
        make_core_api,
        run_code_agent,
        run_design_agent,
        run_element_agent,
        run_schema_agent,
        run_template_agent,
        run_tool_loop,
        run_web_agent,
    )
    from storewright.errors import ApiError

__version__ = "0.1.0"
__all__ = [
    "FIELD_KINDS",
    "RESERVED_KEYS",
    "AbortError",
    "AbortSignal",
    "AgentResult",
    "ApiError",
    "CoreApi",
    "McpTool",
    "TurnOptions",
    "build_mcp_tools",
    "compose_rule",
    "make_core_api",
    "run_code_agent",
    "run_design_agent",
    "run_element_agent",
    "run_schema_agent",
    "run_template_agent",
    "run_tool_loop",
    "run_web_agent",
]
_HOMES = {
    "FIELD_KINDS": "content.fields.declarations",
    "RESERVED_KEYS": "content.documents.paths",
    "compose_rule": "ai.prompts.rules",
}


def __getattr__(name: str) -> Any:
    """Imports an export on first use, so that a function which needs none does not load them."""
    if name not in __all__:
        raise AttributeError(f"module 'storewright' has no attribute {name!r}")
    return getattr(import_module(f"storewright.{_HOMES.get(name, 'embedding')}"), name)
