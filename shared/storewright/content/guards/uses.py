"""What a document's own values name: files, elements, a category, pages in the menu, a service, a notice."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from storewright.content.documents.keys import value_at
from storewright.content.documents.paths import REGISTRY, WEB_SETTINGS, DocPath
from storewright.content.documents.spelling import composed, spellings
from storewright.content.fields.typed import is_placement
from storewright.content.fields.values import walk
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import rows_of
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
]

_FILE_URL = re.compile(r"""/files/([^\s"'<>?#),]{1,400})""")
# Between quotes, or as a whole value, an address may hold spaces, commas and brackets.
_WHOLE_FILE_URL = re.compile(r"""(?:^|(?<=["']))/files/([^"<>?#\n]{1,400}?)(?=[?#]|$|"|'[\s)>])""")
_PLACED = re.compile(r"""(?:\{\{[{~]?|\()\s{0,20}element\s{1,20}["'](\w[\w.-]{0,127})["']""")
_FOLDERS: dict[str, Kind] = {
    "schemas": "schema",
    "templates/web": "template",
    "templates/store": "mail",
    "elements": "element",
    "files": "file",
    "services": "service",
}


class Thing(NamedTuple):
    """Something that documents can depend on. A category's name is `{collection}/{key}`."""

    kind: Kind
    name: str

    @property
    def term(self) -> str:
        return f"{self.kind}:{self.name}"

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


def files_named_in(text: str) -> set[str]:
    if "/files/" not in text:
        return set()
    names = {*_FILE_URL.findall(text), *_WHOLE_FILE_URL.findall(text)}
    return {composed(unquote(name)) for name in names}


def named_by(path: DocPath, values: Json | None) -> frozenset[Thing]:
    if values is None:
        return frozenset()
    is_markup = path.folder in ("templates/web", "templates/store", "elements")
    things = {thing for value in walk(values) for thing in _named_in(value, is_markup)}
    if path.is_content and isinstance(category := value_at(values, ["seo", "category"]), str):
        things.add(Thing("category", f"{path.collection}/{category}"))
    if path == WEB_SETTINGS:
        links = (each for each in walk(values.get("nav")) if isinstance(each, dict))
        things |= {Thing("page", link["page"]) for link in links if isinstance(link.get("page"), str)}
    if str(path) == "setup/commerce" and isinstance(service := value_at(values, ["payment", "service"]), str):
        things.add(Thing("service", service))
    by_id = [thing for thing in things if thing.kind in ("element", "page", "mail")]
    things |= {Thing(kind, spelling) for kind, name in by_id for spelling in spellings(name)}
    # A picture's record names its own address.
    return frozenset(things - {thing_at(path)})


def thing_at(path: DocPath) -> Thing | None:
    """The thing that this document is, if it is no entry and others can depend on it."""
    kind = _FOLDERS.get(path.folder)
    return Thing(kind, path.id) if kind else None


def removed_by(path: DocPath, before: Json | None, after: Json | None, default_locale: str) -> list[Thing]:
    """What a write of this document takes away."""
    if before is None:
        return []
    if path == REGISTRY or (path.folder == "store" and "locales" in before):
        left = set(_listed_in(path, after or {}))
        return [thing for thing in _listed_in(path, before) if thing not in left]
    # A private file is never served, so its users lose it as if it were deleted.
    is_withdrawn = path.folder == "files" and (after or {}).get("private") and not before.get("private")
    if after is not None and not is_withdrawn:
        return []
    if path.folder == f"{default_locale}/{PAGES}":
        return [Thing("page", path.id)]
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
            yield from (Thing("element", name) for name in _PLACED.findall(composed(value)))
