"""A tool is offered because it is written, with no list to edit."""

import sys

from scripts.reference import tool_table
from storewright.ai import tools
from storewright.ai.tools.registry import all_tools
from storewright.ai.tools.tool_table import MODULE_OF

NEW_TOOL = '''
from storewright.ai.tools.guidance import read_rule
from storewright.ai.tools.kit.tool import tool
from storewright.api.shapes import Shape

@tool("countSheep", "read")
async def count_sheep(ctx, args: Shape):
    """Count them."""

@tool("countGoats", "read", listed=False)
async def count_goats(ctx, args: Shape):
    """Count them."""
'''


def test_the_table_has_every_tool_that_is_written():
    assert tool_table.declaring_modules() == MODULE_OF
    assert list(all_tools()) == list(MODULE_OF)


def test_a_new_module_s_tool_joins_the_table_last(tmp_path, monkeypatch):
    (tmp_path / "a_farm.py").write_text(NEW_TOOL)
    monkeypatch.setattr(tools, "__path__", [str(tmp_path), *tools.__path__])
    monkeypatch.setattr(tool_table, "MODULE_OF", dict(MODULE_OF))
    made = {}
    try:
        exec(tool_table.source(), made)
    finally:
        sys.modules.pop("storewright.ai.tools.a_farm", None)
    assert list(made["MODULE_OF"].items()) == [*MODULE_OF.items(), ("countSheep", "a_farm")]
