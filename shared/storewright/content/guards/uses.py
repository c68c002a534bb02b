"""What a document's values name: files, elements, entries, addresses, a category, a service, a notice."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from storewright.content.documents.keys import value_at
from storewright.content.documents.paths import REGISTRY, WEB_SETTINGS, DocPath
from storewright.content.documents.spelling import composed, spellings
from storewright.content.fields.declarations import declarations
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.typed import Elements, is_placement, typed_values
from storewright.content.fields.values import walk
from storewright.content.guards.links import MARKUP_FOLDERS, links_of
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import rows_of
from storewright.content.templates.placed import elements_placed_in
from storewright.jsontext import Json

Kind = Literal[
    "locale",
    "collection",
    "category",
    "schema",
    "template",
    "mail",
    "element",
    "file",
    "page",
    "entry",
    "service",
    "link",
]

_FILE_URL = re.compile(r"""/files/([^\s"'<>?#),]{1,400})""")
# Between quotes, or as a whole value, an address may hold spaces, commas and brackets.
_WHOLE_FILE_URL = re.compile(r"""(?:^|(?<=["']))/files/([^"<>?#\n]{1,400}?)(?=[?#]|$|"|'[\s)>])""")
# {{link "pages" "about"}} and {{#entry "team" "ann"}}.
_NAMED_ENTRY = re.compile(
    r"""(?:\{\{[{~]?#?|\()\s{0,20}(?:link|entry)"""
    r"""\s{1,20}["']([\w-]{1,64})["']\s{1,20}["'](\w[\w.-]{0,127})["']"""
)
_FOLDERS: dict[str, Kind] = {
    "schemas": "schema",
    "templates/web": "template",
    "templates/store": "mail",
    "elements": "element",
    "files": "file",
    "services": "service",
}


class Thing(NamedTuple):
    """Something that documents can depend on.

    A category's name is `{collection}/{key}`, an entry's `{collection}/{id}`, and a link's one of `links_of`.
    """

    kind: Kind
    name: str

    @property
    def entry(self) -> tuple[str, str] | None:
        """The collection and the id, if this is a page or another entry."""
        if self.kind == "page":
            return PAGES, self.name
        collection, _, entry_id = self.name.partition("/")
        return (collection, entry_id) if self.kind == "entry" else None

    def __str__(self) -> str:
        if self.kind == "category":
            collection, _, key = self.name.partition("/")
            return f'the category "{key}" of {collection}'
        if self.kind == "page":
            return f"the page {PAGES}/{self.name}"
        for folder, kind in _FOLDERS.items():
            if kind == self.kind:
                return f"{folder}/{self.name}"
        return f'the {self.kind} "{self.name}"'


def entry_thing(collection: str, entry_id: str) -> Thing:
    return Thing("page", entry_id) if collection == PAGES else Thing("entry", f"{collection}/{entry_id}")


def files_named_in(text: str) -> set[str]:
    if "/files/" not in text:
        return set()
    names = {*_FILE_URL.findall(text), *_WHOLE_FILE_URL.findall(text)}
    return {composed(unquote(name)) for name in names}


def named_by(path: DocPath, values: Json | None) -> frozenset[Thing]:
    """What the values name whatever their fields are. `referenced_by` has the rest."""
    if values is None:
        return frozenset()
    is_markup = path.folder in MARKUP_FOLDERS
    things = {thing for value in walk(values) for thing in _named_in(value, is_markup)}
    if path.is_content and isinstance(category := value_at(values, ["seo", "category"]), str):
        things.add(Thing("category", f"{path.collection}/{category}"))
    if path == WEB_SETTINGS:
        links = (each for each in walk(values.get("nav")) if isinstance(each, dict))
        things |= {Thing("page", link["page"]) for link in links if isinstance(link.get("page"), str)}
    if str(path) == "setup/commerce" and isinstance(service := value_at(values, ["payment", "service"]), str):
        things.add(Thing("service", service))
    things |= {Thing("link", link) for link in links_of(path, values)}
    by_id = [thing for thing in things if thing.kind in ("element", "page", "entry", "mail")]
    things |= {Thing(kind, spelling) for kind, name in by_id for spelling in spellings(name)}
    # A picture's record names its own address.
    return frozenset(things - {thing_at(path)})


def referenced_by(values: Json, fields: list[FieldDeclaration], elements: Elements) -> set[Thing]:
    """The entries that the values' reference fields name, in their placements too."""
    return {
        entry_thing(collection, spelling)
        for _, value, field in typed_values(values, fields, elements)
        if field and value and isinstance(value, str) and kind_of(field).is_reference
        if (collection := field.get("collection_ref"))
        for spelling in spellings(value)
    }


def reference_keys(fields: list[FieldDeclaration]) -> set[tuple[str, str | None]]:
    """Each reference field's dotted key and collection: all of the fields that `referenced_by` depends on."""
    found = declarations(fields)
    return {(key, field.get("collection_ref")) for key, field in found if kind_of(field).is_reference}


def thing_at(path: DocPath) -> Thing | None:
    """The thing that this document is, if it is no entry and others can depend on it."""
    kind = _FOLDERS.get(path.folder)
    return Thing(kind, path.id) if kind else None


def document_of(thing: Thing) -> DocPath | None:
    """The inverse of `thing_at`."""
    return next(
        (DocPath(folder, thing.name) for folder, kind in _FOLDERS.items() if kind == thing.kind), None
    )


def removed_by(path: DocPath, before: Json | None, after: Json | None) -> list[Thing]:
    """What a write of this document, which is no entry, takes away."""
    if before is None:
        return []
    if path == REGISTRY or (path.folder == "store" and "locales" in before):
        left = set(_listed_in(path, after or {}))
        return [thing for thing in _listed_in(path, before) if thing not in left]
    # A private file is never served, so its users lose it as if it were deleted.
    is_withdrawn = path.folder == "files" and (after or {}).get("private") and not before.get("private")
    if after is not None and not is_withdrawn:
        return []
    thing = thing_at(path)
    return [thing] if thing else []


def _listed_in(path: DocPath, values: Json) -> Iterator[Thing]:
    if path != REGISTRY:
        yield from (Thing("locale", locale) for locale in values.get("locales") or ())
        return
    for row in rows_of(values):
        # Pages need no row.
        if row["key"] != PAGES:
            yield Thing("collection", row["key"])
        yield from (Thing("category", f"{row['key']}/{each['key']}") for each in row.get("categories") or ())


def _named_in(value: Any, is_markup: bool) -> Iterator[Thing]:
    if is_placement(value):
        yield Thing("element", value["id"])
    elif isinstance(value, dict) and isinstance(value.get("notice"), str) and "fields" in value:
        yield Thing("mail", value["notice"])
    elif isinstance(value, str):
        yield from (Thing("file", name) for name in files_named_in(value))
        if is_markup:
            yield from (Thing("element", name) for name in elements_placed_in(value))
            yield from (entry_thing(*named) for named in _NAMED_ENTRY.findall(composed(value)))
