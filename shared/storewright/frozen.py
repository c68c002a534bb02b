"""Frozen dataclasses that cost little to define.

`@dataclass(frozen=True)` compiles six methods for each class, which came to a quarter of a function's
start. This compiles `__init__` alone, and leaves it to mypy to refuse an assignment.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Makes the class a dataclass whose instances compare and hash by their fields."""
    # Without a docstring, `dataclass` would inspect the class to write one.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(cls, eq=False, repr=False)
    values_of = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))

    def equals(self: object, other: object) -> bool:
        return other.__class__ is self.__class__ and values_of(self) == values_of(other)

    made.__eq__ = equals
    made.__hash__ = lambda self: hash(values_of(self))
    made.__repr__ = _shown
    return cls


def _shown(instance: Any) -> str:
    shown = (f"{each.name}={getattr(instance, each.name)!r}" for each in fields(instance) if each.repr)
    return f"{type(instance).__name__}({', '.join(shown)})"
