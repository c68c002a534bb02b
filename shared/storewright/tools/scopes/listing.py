"""Each scope's tools, in order."""

from typing import Any

from storewright.tools.scopes import (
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
from storewright.tools.tool import Tool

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
