"""Every route and operation that `api/contracts` declares."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules

from storewright.api import contracts
from storewright.api.contracts.operation import AnyOperation, Operation
from storewright.api.contracts.route import AnyRoute, Route


def declared_routes() -> list[AnyRoute]:
    return [each for each in _declared() if isinstance(each, Route)]


def declared_operations() -> list[AnyOperation]:
    return [each for each in _declared() if isinstance(each, Operation)]


def _declared() -> list[object]:
    # A module may import another's declaration, which still counts once.
    return list({id(each): each for each in _constants()}.values())


def _constants() -> Iterator[object]:
    """Yields each module's public constants, and the members of those that are tuples or dicts."""
    for module in iter_modules(contracts.__path__, f"{contracts.__name__}."):
        for name, value in vars(import_module(module.name)).items():
            if name.startswith("_") or not name.isupper():
                continue
            if isinstance(value, dict):
                yield from value.values()
            elif isinstance(value, tuple):
                yield from value
            else:
                yield value
