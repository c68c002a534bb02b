"""Each scope's tools, in order."""

from typing import Any

from storewright.ai.tools.kit.tool import Tool
from storewright.ai.tools.scopes import (
    code_assets,
    content_edits,
    content_reads,
    nodes,
    pages,
    site_catalog,
    site_reads,
    styles,
    tokens,
)

SITE_TOOLS: tuple[Tool[Any], ...] = (
    *site_reads.TOOLS,
    *site_catalog.TOOLS,
    *nodes.SITE_TOOLS,
    *styles.TOOLS,
    *tokens.TOOLS,
    *code_assets.TOOLS,
    *pages.TOOLS,
)
CONTENT_TOOLS: tuple[Tool[Any], ...] = (*content_reads.TOOLS, *content_edits.TOOLS, *nodes.CONTENT_TOOLS)
