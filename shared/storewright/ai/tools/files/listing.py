"""The tools that bring material into a store."""

from typing import Any

from storewright.ai.tools.files import images, texts, uploads, web_pages
from storewright.ai.tools.kit.tool import Tool

TOOLS: tuple[Tool[Any], ...] = (*texts.TOOLS, *uploads.TOOLS, *images.TOOLS, *web_pages.TOOLS)
