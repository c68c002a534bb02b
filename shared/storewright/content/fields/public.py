"""Which of an entry's values visitors may search and filter by: those that its page or its listing shows.

A field that no template prints may hold a cost or a note, and a search that found it would give it away.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from storewright.content.fields.declarations import declarations
from storewright.content.fields.printing import WHOLE, Guard, Printed, listed_by, printed_by
from storewright.content.fields.typed import is_placement, is_rich_text
from storewright.content.templates.blank import unless_blank
from storewright.frozen import frozen
from storewright.jsontext import Json

TAGS = "tags"
# Every page's head shows these.
_ALWAYS = frozenset({"title", "image", "seo", "seo.title", "seo.description"})
# What the plain template shows, beside rich text and elements. Its entries are dated by the site.
_PLAIN = frozenset({"summary", "description", "body", "date"})

# A name is printed for an entry that passes all the guards of any one of these.
_Ways = frozenset[frozenset[Guard]]
_FOR_ALL: _Ways = frozenset({frozenset()})


def listing_template_id(collection: str) -> str:
    return f"general/pages/{collection}"


@frozen
class PublicFields:
    # What the entry's template prints or repeats over; None if there is no template.
    printed: frozenset[Printed] | None
    # What the collection's index page prints of each entry, and offers as filters.
    listed: frozenset[Printed]
    filtered: frozenset[str]
    # The dotted keys that the schema marks as private.
    private: frozenset[str]
    # The schema's fields that are either on or off.
    switches: frozenset[str]

    @classmethod
    def of(
        cls, collection: str, template: Json | None, schema: Json | None, listing: Json | None = None
    ) -> "PublicFields":
        declared = dict(declarations(schema["fields"] if schema else []))
        private = frozenset(
            key.replace(".*", "")
            for key, field in declared.items()
            if field.get("private") or field.get("hidden")
        )
        switches = frozenset(key for key, field in declared.items() if field["kind"] == "boolean")
        printed = None if template is None else printed_by(_html_of(template))
        return cls(printed, *listed_by(_html_of(listing or {}), collection), private, switches)

    def for_entry(self, template: Json | None, schema: Json | None) -> "PublicFields":
        """With the template and the schema that one entry may have of its own."""
        template = unless_blank(template)
        if template is None and schema is None:
            return self
        own = PublicFields.of("", template, schema)
        printed = self.printed if template is None else own.printed
        return replace(self, printed=printed, private=self.private | own.private)

    def is_private(self, key: str) -> bool:
        return any(f"{key}.".startswith(f"{each}.") for each in self.private)

    def ways(self, key: str, value: Any = None) -> _Ways:
        """For which entries the key is shown; empty if for none."""
        if self.private and self.is_private(key):
            return frozenset()
        if key in _ALWAYS:
            return _FOR_ALL
        if self.printed is None and (key in _PLAIN or is_rich_text(value) or is_placement(value)):
            return _FOR_ALL
        return _ways(key, self.printed or frozenset(), self.listed, self.filtered)

    def shows(self, key: str) -> bool:
        """Whether it is shown of every entry that has it: no switch, such as "price on request", hides it."""
        return any(
            all(each.holds and each.equals is None and each.key not in self.switches for each in guards)
            for guards in self.ways(key)
        )

    def only(self, values: Json) -> Json:
        return self.divided(values)[0]

    def divided(self, values: Json) -> tuple[Json, Json]:
        """An entry's values that are public, and the rest."""
        return self._divided_group(values, "", values)

    def _divided_group(self, group: Json, prefix: str, entry: Json) -> tuple[Json, Json]:
        public: Json = {}
        rest: Json = {}
        for name, value in group.items():
            key = prefix + name
            ways = self.ways(key, value)
            if ways and (ways is _FOR_ALL or any(all(each.admits(entry) for each in way) for way in ways)):
                public[name], rest[name] = self._divided_value(value, key, entry)
            else:
                rest[name] = value
        return public, rest

    def _divided_value(self, value: Any, key: str, entry: Json) -> tuple[Any, Any]:
        if isinstance(value, list):
            pairs = [self._divided_value(item, key, entry) for item in value]
            return [public for public, _ in pairs], [rest for _, rest in pairs]
        if is_placement(value):
            return {"data": value.get("data")}, {"id": value["id"]}
        if isinstance(value, dict) and not is_rich_text(value) and key != "variants.options":
            return self._divided_group(value, f"{key}.", entry)
        return value, None


def _html_of(template: Json) -> str:
    return str(template.get("html") or "")


@lru_cache(maxsize=2048)
def _ways(
    key: str, printed: frozenset[Printed], listed: frozenset[Printed], filtered: frozenset[str]
) -> _Ways:
    *outer, name = key.split(".")
    names = (name, *(each + WHOLE for each in outer[-1:]))
    ways = frozenset(each.guards for each in printed | listed if each.name in names)
    # A filter does not make public what a template takes care to hide for some entries.
    return _FOR_ALL if frozenset() in ways or (not ways and name in filtered) else ways
