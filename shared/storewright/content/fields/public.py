"""Which of an entry's values visitors may search and filter by: those that its page or its listing shows.

A field that no template prints may hold a cost or a note, and a search that found it would give it away.
"""

from dataclasses import replace
from functools import lru_cache

from storewright.content.commerce.products import PRICE, PRODUCTS
from storewright.content.fields.declarations import declarations
from storewright.content.fields.dividing import Divider
from storewright.content.fields.printing import (
    HtmlOf,
    Printed,
    listed_by,
    printed_by,
    sources_for,
    usual_filters,
)
from storewright.content.fields.terms import Having, Steps
from storewright.content.fields.typed import is_placement, is_rich_text
from storewright.content.templates.blank import unless_blank
from storewright.frozen import frozen
from storewright.jsontext import Json

TAGS = "tags"
# Every page's head shows these.
_ALWAYS = frozenset(
    Printed(tuple(key.split("."))) for key in ("title", "image", "image.src", "seo.title", "seo.description")
)
# What the plain template shows, beside rich text and elements. Its entries are dated by the site.
_PLAIN = frozenset(Printed((key,)) for key in ("summary", "description", "body", "date"))
# A product that has one of these has the other.
_OFFER = frozenset({(PRICE,), ("variants",)})


def listing_template_id(collection: str) -> str:
    return f"general/pages/{collection}"


def html_in(template: Json | None) -> str:
    return str((template or {}).get("html") or "")


@frozen
class PublicFields:
    collection: str
    # What the entry's template prints; None if there is no template.
    printed: frozenset[Printed] | None
    # What the collection's index page prints of each entry, and offers as filters.
    listed: frozenset[Printed]
    # The dotted keys that the schema marks as private.
    private: frozenset[str]

    @classmethod
    def of(
        cls,
        collection: str,
        template: Json | None,
        schema: Json | None,
        listing: Json | None,
        html_of: HtmlOf,
    ) -> "PublicFields":
        html = html_in(listing)
        listed = listed_by(html, sources_for(html, html_of), collection)
        return cls(collection, _printed(template, html_of), listed, _private_in(schema))

    def for_entry(self, template: Json | None, schema: Json | None, html_of: HtmlOf) -> "PublicFields":
        """With the template and the schema that one entry may have of its own."""
        template = unless_blank(template)
        if template is None and schema is None:
            return self
        printed = self.printed if template is None else _printed(template, html_of)
        return replace(self, printed=printed, private=self.private | _private_in(schema))

    def with_usual_filters(self) -> "PublicFields":
        return replace(self, listed=self.listed | usual_filters(self.collection))

    @property
    def shown(self) -> frozenset[Printed]:
        return _shown(self.collection, self.printed, self.listed)

    def is_private(self, key: str) -> bool:
        return bool(self.private) and any(f"{key}.".startswith(f"{each}.") for each in self.private)

    def shows(self, key: str) -> bool:
        """Whether it is shown of every entry that has it: nothing, such as "price on request", hides it."""
        return not self.is_private(key) and _is_always_shown(key, self.shown, self.collection == PRODUCTS)

    def only(self, values: Json) -> Json:
        """The public values, less the data of placed elements."""
        return self.divided(values, lambda _: "")[0]

    def divided(self, values: Json, html_of: HtmlOf) -> tuple[Json, Json]:
        """An entry's values that are public, and the rest."""
        shown = self.shown
        if self.printed is None:
            parts = (key for key, value in values.items() if is_rich_text(value) or is_placement(value))
            shown |= {Printed((key,)) for key in parts}
        return Divider(self.is_private, html_of).divided(values, shown)


def _printed(template: Json | None, html_of: HtmlOf) -> frozenset[Printed] | None:
    html = html_in(template)
    return None if template is None else printed_by(html, sources_for(html, html_of))


def _private_in(schema: Json | None) -> frozenset[str]:
    declared = dict(declarations(schema["fields"] if schema else []))
    return frozenset(
        key.replace(".*", "")
        for key, field in declared.items()
        if field.get("private") or field.get("hidden")
    )


def _names_in(steps: Steps) -> tuple[str, ...]:
    return tuple(step for step in steps if isinstance(step, str))


@lru_cache(maxsize=256)
def _shown(
    collection: str, printed: frozenset[Printed] | None, listed: frozenset[Printed]
) -> frozenset[Printed]:
    shown = {each for each in (_PLAIN if printed is None else printed) | listed if not each.is_filter}
    if collection == PRODUCTS:
        # A product's price is the lowest of its variants'.
        prices = [each for each in shown if _names_in(each.steps) == ("variants", PRICE)]
        shown.update(replace(each, steps=(PRICE,)) for each in prices)
    # A filter does not make public what a template takes care to hide for some entries.
    hidden = {_names_in(each.steps) for each in shown} - {
        _names_in(each.steps) for each in shown if not each.guards
    }
    for each in listed:
        names = _names_in(each.steps)
        if each.is_filter and not any(other[: len(names)] == names for other in hidden):
            shown.add(each)
    return _ALWAYS | shown


@lru_cache(maxsize=2048)
def _is_always_shown(key: str, shown: frozenset[Printed], is_product: bool) -> bool:
    names = tuple(key.split("."))
    had = {names[:length] for length in range(1, len(names) + 1)}
    known = Having(frozenset(had | _OFFER if is_product and had & _OFFER else had))
    return any(
        _reaches(each.steps, names) and all(guard.admits(known) for guard in each.guards) for each in shown
    )


def _reaches(steps: Steps, names: tuple[str, ...]) -> bool:
    """Whether the steps lead to the key or into it, in all the items of each list on the way."""
    if not names:
        return not any(name.isdigit() or name == "length" for name in _names_in(steps))
    if not steps or (isinstance(steps[0], str) and steps[0] != names[0]):
        return False
    is_through_list = len(steps) > 1 and isinstance(steps[1], int)
    return _reaches(steps[1:], names[1:]) or (is_through_list and _reaches(steps[2:], names[1:]))
