"""Which of an entry's values visitors may search and filter by: those that its page shows.

A field that no template prints may hold a cost or a note, and a search that found it would give it away.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from storewright.content.fields.declarations import declarations
from storewright.content.fields.typed import is_placement, is_rich_text
from storewright.content.templates.blank import unless_blank
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    Expression,
    HelperCall,
    Node,
    Output,
    Path,
)
from storewright.frozen import frozen
from storewright.jsontext import Json

TAGS = "tags"
# The site itself shows these, in cards, filters, the cart and the page's head.
_ALWAYS = frozenset(
    {"title", "summary", "image", "date", "vendor", "productType", TAGS, "price"}
    | {"variants", "variants.sku", "variants.options", "seo", "seo.title", "seo.description"}
)
# Follows the name of a group of which every member is printed.
_WHOLE = ".*"
# What the plain template shows, beside rich text and elements.
_PLAIN = frozenset({"description", "body"})


@frozen
class PublicFields:
    # The names that the template prints or repeats over; None if there is no template.
    printed: frozenset[str] | None
    # The dotted keys that the schema marks as private.
    private: frozenset[str]

    @classmethod
    def of(cls, template: Json | None, schema: Json | None) -> "PublicFields":
        private = frozenset(
            key.replace(".*", "")
            for key, field in declarations(schema["fields"] if schema else [])
            if field.get("private") or field.get("hidden")
        )
        return cls(None if template is None else _printed_by(str(template.get("html") or "")), private)

    def for_entry(self, template: Json | None, schema: Json | None) -> "PublicFields":
        """With the template and the schema that one entry may have of its own."""
        template = unless_blank(template)
        if template is None and schema is None:
            return self
        own = PublicFields.of(template, schema)
        return PublicFields(self.printed if template is None else own.printed, self.private | own.private)

    def is_private(self, key: str) -> bool:
        return any(f"{key}.".startswith(f"{each}.") for each in self.private)

    def shows(self, key: str, value: Any = None) -> bool:
        if self.private and self.is_private(key):
            return False
        if key in _ALWAYS:
            return True
        if self.printed is None:
            return key in _PLAIN or is_rich_text(value) or is_placement(value)
        *outer, name = key.split(".")
        return name in self.printed or (bool(outer) and outer[-1] + _WHOLE in self.printed)

    def only(self, values: Json) -> Json:
        return self.divided(values)[0]

    def divided(self, values: Json, prefix: str = "") -> tuple[Json, Json]:
        """The values that are public, and the rest."""
        public: Json = {}
        rest: Json = {}
        for name, value in values.items():
            key = prefix + name
            if self.shows(key, value):
                public[name], rest[name] = self._divided_value(value, key)
            else:
                rest[name] = value
        return public, rest

    def _divided_value(self, value: Any, key: str) -> tuple[Any, Any]:
        if isinstance(value, list):
            pairs = [self._divided_value(item, key) for item in value]
            return [public for public, _ in pairs], [rest for _, rest in pairs]
        if is_placement(value):
            return {"data": value.get("data")}, {"id": value["id"]}
        if isinstance(value, dict) and not is_rich_text(value) and key != "variants.options":
            return self.divided(value, f"{key}.")
        return value, None


@lru_cache(maxsize=128)
def _printed_by(html: str) -> frozenset[str]:
    return frozenset(_printed_in(compile_template(html).nodes))


def _printed_in(nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Output):
            yield from _names_in(node.expression)
            if isinstance(call := node.expression, HelperCall) and call.name == "element":
                yield from _whole(value for _, value in call.options)
        elif isinstance(node, BlockTag):
            if node.call.name in ("each", "with"):
                yield from _names_in(node.call)
            if node.call.name == "each" and any(map(_prints_this, node.body)):
                yield from _whole(node.call.arguments)
            # The names inside these are another entry's.
            if node.call.name not in ("list", "entry"):
                yield from _printed_in(node.body)
            yield from _printed_in(node.otherwise or ())


def _prints_this(tag: Node) -> bool:
    return isinstance(tag, Output) and isinstance(tag.expression, Path) and tag.expression.source == "this"


def _whole(given: Iterable[Expression]) -> Iterator[str]:
    return (each.segments[-1] + _WHOLE for each in given if isinstance(each, Path) and each.segments)


def _names_in(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Path):
        if not expression.data or expression.segments[0] == "root":
            yield from expression.segments
    elif isinstance(expression, HelperCall):
        for inner in (*expression.arguments, *(value for _, value in expression.options)):
            yield from _names_in(inner)
