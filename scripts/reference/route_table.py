"""The table from which core learns, without importing anything, which module handles a route."""

from importlib import import_module
from pkgutil import walk_packages

from storewright import core
from storewright.core.calls import IMPLEMENTATIONS

_PREFIX = "storewright.core."
_HEAD = '''"""The module of `core` that handles each route. Made by `python -m scripts.reference`."""

MODULE_OF = {
'''


def source() -> str:
    for module in walk_packages(core.__path__, _PREFIX):
        import_module(module.name)
    modules = {path: found.handle.__module__ for path, found in IMPLEMENTATIONS.items()}
    rows = [f'    "{path}": "{modules[path].removeprefix(_PREFIX)}",\n' for path in sorted(modules)]
    return _HEAD + "".join(rows) + "}\n"
