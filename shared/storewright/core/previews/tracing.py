"""Tells an editor where to write each thing that a page shows."""

from typing import Any

from storewright.api.contracts.previews import PageSource
from storewright.content.documents.paths import WEB_SETTINGS
from storewright.content.documents.status import is_visible
from storewright.content.fields.declarations import declarations
from storewright.content.routing.addresses import PAGES
from storewright.content.templates.nodes.parsing import Parsed
from storewright.content.templates.nodes.wording import own_words
from storewright.core.render.navigation import MAX_NAV_ITEMS
from storewright.core.render.site import Site
from storewright.core.render.sources import At, Mark, Marker, Traced
from storewright.core.render.values import text_of
from storewright.jsontext import Json

_WEB = str(WEB_SETTINGS)


class Tracer:
    """`site` reads the store as it is, with nothing traced."""

    def __init__(self, site: Site) -> None:
        self.marker = Marker()
        self._site = site
        self._labels: dict[str | int, dict[str, str]] = {}

    def _is_entry(self, path: str) -> bool:
        return path.partition("/")[0] in self._site.routing.locales

    async def traced(self, path: str, values: Json) -> Json:
        if path == _WEB and isinstance(nav := values.get("nav"), dict):
            rows = [(key, row) for key, row in nav.items() if isinstance(row, dict)][:MAX_NAV_ITEMS]
            values = values | {"nav": nav | {key: await self._labelled(key, row) for key, row in rows}}
        if self._is_entry(path) or path == _WEB or path.startswith("store/"):
            copy: Json = _traced(values, path, ())
            return copy
        return values

    async def _labelled(self, key: str, row: Json) -> Json:
        """A menu's link with its words spelt out, so that typing over them does not rename its page."""
        labels = {}
        for locale in self._site.routing.locales:
            page = await self._site.entry(locale, PAGES, text_of(row.get("page")))
            title = text_of(page.values.get("title")) if page else ""
            labels[locale] = self._site.localized(row.get("label"), locale) or title
        self._labels[key] = labels
        return row | {"label": labels}

    def with_words_marked(self, path: str, stored: Parsed, annotated: str) -> str:
        """`annotated` is the stored template with its node ids, which add no words."""
        pieces = []
        position = 0
        spans = zip(own_words(stored), own_words(Parsed(annotated, is_template=True)), strict=False)
        for (offset, _), (start, end) in spans:
            words = annotated[start:end]
            mark = Mark("template", path, ("html",), words, offset)
            pieces += [annotated[position:start], self.marker.around(words, mark)]
            position = end
        return "".join(pieces) + annotated[position:]

    async def sources(self, locale: str) -> list[PageSource]:
        """What was marked, as it is edited on a page in this locale."""
        return [await self._source(mark, locale) for mark in self.marker.marks]

    async def _source(self, mark: Mark, locale: str) -> PageSource:
        source: PageSource = {"kind": mark.kind, "path": mark.path, "at": list(mark.at), "text": mark.text}
        if mark.start is not None:
            source["start"] = mark.start
        if mark.alt_at:
            source["altAt"] = list(mark.alt_at)
        if self._is_entry(mark.path):
            await self._place_in_entry(source, locale)
        elif mark.path == _WEB and mark.at[0] == "nav" and mark.at[2:3] == ("label",):
            source["kind"] = "menu"
            source["labels"] = self._labels.get(mark.at[1], {})
        elif mark.path == _WEB and mark.at[-1] in self._site.routing.locales:
            source["at"][-1] = locale
        return source

    async def _place_in_entry(self, source: PageSource, locale: str) -> None:
        """Where the original stands in for a translation, an edit belongs in the translation."""
        read = self._site.reader.read
        shown = source["path"]
        name = shown.partition("/")[2]
        own = await read(f"{locale}/{name}")
        source["title"] = text_of((own or await read(shown) or {}).get("title"))
        if len(self._site.routing.locales) == 1:
            return
        schema = await read(f"schemas/general/{name}") or await read(f"schemas/{name.partition('/')[0]}")
        key = "".join("*." if isinstance(step, int) else f"{step}." for step in source["at"])
        declared = declarations(schema["fields"] if schema else [])
        is_shared = any(field.get("general") and key.startswith(f"{each}.") for each, field in declared)
        if is_shared:
            source["isShared"] = True
        if shown == f"{locale}/{name}" or (is_shared and own is None):
            return
        source["path"] = f"{locale}/{name}"
        if own is None:
            source["original"] = shown
        elif not is_visible(own, self._site.now):
            source["isHeldBack"] = True


def _traced(value: Any, path: str, at: At) -> Any:
    if isinstance(value, str):
        return Traced.of(value, path, at)
    if isinstance(value, list):
        return [_traced(item, path, (*at, place)) for place, item in enumerate(value)]
    if isinstance(value, dict):
        return {key: _traced(inner, path, (*at, key)) for key, inner in value.items()}
    return value
