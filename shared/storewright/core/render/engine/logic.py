"""The helpers that need nothing but their arguments."""

from collections.abc import Callable, Sequence
from typing import Any

from storewright.content.documents.spelling import spellings
from storewright.content.fields.selection import OPERATORS, AnyOf, Condition, Filter
from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.core.render.engine.budget import check_output_size
from storewright.core.render.values import is_true, member, text_of


def _and(*values: Any) -> Any:
    return next((value for value in values if not is_true(value)), values[-1])


def _or(*values: Any) -> Any:
    return next((value for value in values if is_true(value)), values[-1])


def _not(value: Any) -> bool:
    return not is_true(value)


def _lookup(value: Any, key: Any) -> Any:
    if not value:
        return value
    found = (member(value, spelling) for spelling in spellings(text_of(key)))
    return next((each for each in found if each is not None), None)


def _join(items: Any, separator: Any = ", ") -> str | None:
    if not isinstance(items, list | dict):
        return None
    texts = [text_of(item) for item in (items.values() if isinstance(items, dict) else items)]
    check_output_size(sum(map(len, texts)) + len(texts) * len(text_of(separator)))
    return text_of(separator).join(texts)


def _where(key: Any, *test: Any) -> Condition:
    if len(test) > 2:
        if test[0] != "in":
            raise TemplateError('Only "in" takes several values, as in (where "vendor" "in" "Acme" "Zeta").')
        comparison = "in"
        value = list(test[1:])
    elif len(test) == 2:
        comparison, value = test
    else:
        comparison = "=="
        value = test[0]
    if not isinstance(key, str):
        raise TemplateError('(where …) takes the field\'s key in quotes, as in (where "featured" true).')
    if comparison not in OPERATORS:
        raise TemplateError(f"(where …) compares with one of {', '.join(OPERATORS)}, in quotes.")
    if comparison == "in" and not isinstance(value, list):
        value = [] if value is None else [value]
    return Condition(key, comparison, value)


def filters_in(arguments: Sequence[Any]) -> tuple[Filter, ...]:
    if not all(isinstance(each, Condition | AnyOf) for each in arguments):
        raise TemplateError('A filter is written (where "key" value) or (where "key" "<" value).')
    return tuple(arguments)


def _any(*filters: Any) -> AnyOf:
    return AnyOf([(each,) for each in filters_in(filters)])


def _all(*filters: Any) -> AnyOf:
    return AnyOf([filters_in(filters)])


PURE_HELPERS: dict[str, Callable[..., Any]] = {
    "and": _and,
    "or": _or,
    "not": _not,
    "lookup": _lookup,
    "join": _join,
    "where": _where,
    "any": _any,
    "all": _all,
}
