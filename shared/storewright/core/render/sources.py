"""Marks in a page which stored value each text, picture and section comes from, for editing on the page.

An editor's reader gives its texts as `Traced`, so each keeps its origin through elements, lists and
references. What a helper computes is a plain text again, and stays unmarked.
"""

from typing import Literal, NamedTuple, Self

from storewright.core.render.values import Markup, escape

SourceKind = Literal["text", "rich", "picture", "section", "menu", "template"]
At = tuple[str | int, ...]

_SRC = ' src="'
# How many pieces of output one tag is taken to span.
_PARTS_OF_A_TAG = 40


class Traced(str):
    """A text that knows its document, and its place in that."""

    path: str
    at: At

    @classmethod
    def of(cls, text: str, path: str, at: At) -> Self:
        traced = cls(text)
        traced.path = path
        traced.at = at
        return traced


class Mark(NamedTuple):
    kind: SourceKind
    path: str
    at: At
    # The text, a picture's address, or a section's element.
    text: str = ""
    # Of a template's own words, their offset in its source.
    start: int | None = None
    # Of a picture, where its description is if that is beside it.
    alt_at: At | None = None


class Marker:
    """One page's marks. The HTML names each by its place among them."""

    def __init__(self) -> None:
        self._numbers: dict[Mark, int] = {}

    @property
    def marks(self) -> list[Mark]:
        return list(self._numbers)

    def _number(self, mark: Mark) -> int:
        return self._numbers.setdefault(mark, len(self._numbers))

    def around(self, html: str, mark: Mark) -> str:
        """Comments change nothing that CSS or a script would notice, as a wrapper would."""
        return f"<!--sw:{self._number(mark)}-->{html}<!--/sw-->"

    def text(self, value: Traced) -> Markup:
        return Markup(self.around(escape(value), Mark("text", value.path, value.at, str(value))))

    def rich_text(self, html: str, value: str) -> str:
        return self.around(html, Mark("rich", value.path, value.at)) if isinstance(value, Traced) else html

    def picture(self, source: str, alt: object = None) -> dict[str, int]:
        """The attribute for an `<img>`."""
        if not isinstance(source, Traced):
            return {}
        at = source.at[:-1] if source.at[-1] == "src" else source.at
        # A title that stands in for a description is not one.
        is_own = isinstance(alt, Traced) and alt.path == source.path and "alt" in str(alt.at[-1]).lower()
        alt_at = alt.at if is_own and isinstance(alt, Traced) else None
        return {"data-sw-picture": self._number(Mark("picture", source.path, at, str(source), None, alt_at))}

    def note_attribute(self, parts: list[str], value: Traced) -> None:
        """Marks the `<img>` that is being written, if this value is about to be its address."""
        tag = "".join(parts[-_PARTS_OF_A_TAG:]).rpartition("<")[2]
        if tag[:4].lower().rstrip() == "img" and tag.endswith(_SRC):
            ((name, number),) = self.picture(value).items()
            last = next(place for place in reversed(range(len(parts))) if parts[place])
            head, found, _ = parts[last].rpartition(_SRC)
            if found:
                parts[last] = f'{head} {name}="{number}"{_SRC}'

    def section(self, fragment: Markup, element_id: object) -> Markup:
        """Marks the wrapper of an element that an entry places."""
        if not isinstance(element_id, Traced) or element_id.at[-1] != "id":
            return fragment
        number = self._number(Mark("section", element_id.path, element_id.at[:-1], str(element_id)))
        return Markup(fragment.html.replace("<div", f'<div data-sw-section="{number}"', 1))
