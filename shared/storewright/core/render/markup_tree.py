"""Sanitised HTML as plain data, for a client that must never parse markup itself."""

from html.parser import HTMLParser
from typing import Any

from storewright.content.templates.sanitize import clean_html
from storewright.content.templates.tangles import is_tangled
from storewright.errors import ApiError
from storewright.jsontext import Json

_VOID = frozenset({"area", "br", "col", "hr", "img", "source", "wbr"})
_MAX_TAGS = 20_000
_MAX_DEPTH = 100


def markup_tree(source: str) -> list[Any]:
    if source.count("<") > _MAX_TAGS:
        raise ApiError("too_large", f"This text has more than {_MAX_TAGS:,} tags.")
    if is_tangled(source):
        raise ApiError("too_large", "This text leaves too many tags open, or gives them too many attributes.")
    builder = _Builder()
    builder.feed(clean_html(source))
    builder.close()
    return list(builder.open[0]["children"])


class _Builder(HTMLParser):
    """Builds the tree of the sanitiser's output, in which every element but a void one is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.open: list[Json] = [{"children": []}]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if len(self.open) > _MAX_DEPTH:
            raise ApiError("too_large", f"This text nests more than {_MAX_DEPTH} tags deep.")
        node = {"tag": tag, "attributes": {name: value or "" for name, value in attrs}, "children": []}
        self.open[-1]["children"].append(node)
        if tag not in _VOID:
            self.open.append(node)

    def handle_endtag(self, tag: str) -> None:
        if self.open[-1].get("tag") == tag:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        self.open[-1]["children"].append(data)
