"""The table from which the registry learns, without importing anything, which module has each tool."""

from pkgutil import walk_packages

from storewright.ai import tools
from storewright.ai.tools.registry import declared_in
from storewright.ai.tools.tool_table import MODULE_OF

_PREFIX = "storewright.ai.tools."
_HEAD = '''"""The module of `ai.tools` that declares each tool. Made by `python -m scripts.reference`.

Tools are offered in this order, which that script keeps.
"""

MODULE_OF = {
'''


def source() -> str:
    """Also brings this process's own table up to date, for the references that are made after it."""
    modules = declaring_modules()
    for name in MODULE_OF.keys() - modules.keys():
        del MODULE_OF[name]
    # Clients and cached prompts see the order, so a new tool goes last and moves no other.
    MODULE_OF.update(modules)
    rows = [f'    "{name}": "{module}",\n' for name, module in MODULE_OF.items()]
    return _HEAD + "".join(rows) + "}\n"


def declaring_modules() -> dict[str, str]:
    modules: dict[str, str] = {}
    for found in walk_packages(tools.__path__, _PREFIX):
        module = found.name.removeprefix(_PREFIX)
        for name in declared_in(module):
            if name in modules:
                raise TypeError(f"The tool {name} is declared in both {modules[name]} and {module}.")
            modules[name] = module
    return modules
