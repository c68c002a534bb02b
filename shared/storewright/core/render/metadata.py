"""What a page tells browsers, search engines and link previews about itself."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from storewright.content.commerce.products import PRODUCTS, is_priced_by_variants
from storewright.content.fields.kinds import KINDS, kind_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.addresses import HOME, PAGES
from storewright.content.templates.sanitize import runs_script
from storewright.core.render.engine.paging import Paging
from storewright.core.render.offers import with_offers
from storewright.core.render.site import Site, Target
from storewright.core.render.values import escape, member, text_of
from storewright.frozen import frozen
from storewright.jsontext import Json, as_text, is_number

_URL_KEYS = frozenset(
    {"@id", "url", "image", "logo", "item", "contentUrl", "thumbnailUrl", "mainEntityOfPage"}
)
_SCRIPT_SAFE = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}


def image_source(value: object) -> str:
    """The address in an image, or the address itself; empty if there is none that is safe."""
    source = value.get("src") if isinstance(value, dict) else value
    return source if isinstance(source, str) and not runs_script(source) else ""


def _types_in(value: Any) -> Iterator[str]:
    """What these records say that the page is about."""
    if isinstance(value, list):
        for each in value:
            yield from _types_in(each)
    elif isinstance(value, dict):
        types = value.get("@type")
        for name in map(text_of, types if isinstance(types, list) else [types]):
            yield "Article" if name.endswith(("Article", "Posting")) else name.removesuffix("Group")
        yield from _types_in([value.get("@graph"), value.get("mainEntity")])


def _meta(attribute: str, name: str, content: str) -> str:
    return f'<meta {attribute}="{name}" content="{escape(content)}">'


@frozen
class Metadata:
    """A page's tags. `versions`, empty on an error page, is what each locale shows here."""

    site: Site
    target: Target
    values: Json
    fields: list[FieldDeclaration]
    versions: dict[str, Target]
    paging: Paging
    origin: str
    # The structured data that follows from the entry.
    derived: list[Json]

    def tags(self) -> Iterator[str]:
        title = self._title()
        description = self._description()
        yield '<meta charset="utf-8">'
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield f"<title>{escape(title)}</title>"
        if description:
            yield _meta("name", "description", description)
        if self.target.entry is None or self._seo("noindex") is True or self.paging.choices:
            yield _meta("name", "robots", "noindex")
        if icon := image_source(self.site.setup["web"].get("favicon")):
            yield f'<link rel="icon" href="{escape(icon)}">'
        if self.target.entry and not self.paging.choices:
            canonical = self._canonical()
            yield f'<link rel="canonical" href="{escape(canonical)}">'
            yield from self._related()
            yield from self._open_graph(title, description, canonical)
            yield from self._structured_data()

    def _seo(self, key: str) -> Any:
        return member(self.values.get("seo"), key)

    def _absolute(self, address: str) -> str:
        is_local = address.startswith("/") and not address.startswith("//")
        return self.origin + quote(address, safe="%/?#=&:@+,;", errors="replace") if is_local else address

    def _title(self) -> str:
        site = self.site
        target = self.target
        title = text_of(self._seo("title"))
        if not title:
            own = text_of(self.values.get("title"))
            title = site.name if own in ("", site.name) else f"{own} · {site.name}"
        if target.category:
            category = site.category_item(target.locale, target.listed, target.category)
            title = f"{category['label']} · {title}"
        if self.paging.number > 1:
            title += f" ({self.paging.number})"
        return title

    def _description(self) -> str:
        target = self.target
        if target.category:
            category = self.site.category_item(target.locale, target.listed, target.category)
            general = text_of(self._seo("description")) or self.site.name
            return category.get("description") or f"{category['label']} · {general}"
        entry = self.target.entry
        is_home = entry is not None and (entry.collection, entry.id) == (PAGES, HOME)
        fallback = self.site.setup["web"].get("description") if is_home else None
        return text_of(self._seo("description")) or self.site.localized(fallback, self.target.locale)

    def _canonical(self) -> str:
        """The page's canonical address. An untranslated entry's is that of its original."""
        assert self.target.entry
        original = self.versions.get(self.target.entry.locale, self.target)
        return self.origin + original.address + self.paging.query()

    def _related(self) -> Iterator[str]:
        translated = {
            locale: version.address
            for locale, version in self.versions.items()
            if version.entry and version.entry.locale == locale
        }
        if len(translated) > 1 and self.target.locale in translated and self.paging.number == 1:
            if default := translated.get(self.site.routing.default_locale):
                translated["x-default"] = default
            for code, address in translated.items():
                href = escape(self.origin + address)
                yield f'<link rel="alternate" hreflang="{escape(code)}" href="{href}">'
        links = self.paging.links
        for relation, neighbour in (("prev", links.get("previous")), ("next", links.get("next"))):
            if neighbour:
                yield f'<link rel="{relation}" href="{escape(self.origin + neighbour)}">'

    def _share_image(self) -> Any:
        own = [self.values.get(field["key"]) for field in self.fields if kind_of(field).is_picture]
        # Link previews do not show SVG.
        own = [image for image in own if not image_source(image).lower().endswith(".svg")]
        candidates = [self._seo("image"), *own, self.site.setup["web"].get("shareImage")]
        return next((image for image in candidates if image_source(image)), None)

    def _open_graph(self, title: str, description: str, canonical: str) -> Iterator[str]:
        assert self.target.entry
        image = self._share_image()
        entry = self.target.entry
        properties = {
            "type": "article" if entry.collection != PAGES and self.values.get("date") else "website",
            "title": title,
            "description": description,
            "url": canonical,
            "site_name": self.site.name,
            "locale": entry.locale.replace("-", "_"),
            "image": self._absolute(image_source(image)),
            "image:alt": member(image, "alt"),
        }
        for side in ("width", "height"):
            if is_number(member(image, side)):
                properties[f"image:{side}"] = image[side]
        for name, value in properties.items():
            if value:
                yield _meta("property", f"og:{name}", text_of(value))
        yield _meta("name", "twitter:card", "summary_large_image" if image else "summary")

    def _structured_data(self) -> Iterator[str]:
        written = [self._priced(record) for record in self._written_records()]
        # What the store has written itself stands in place of a derived record of the same type.
        taken = set(_types_in(written))
        derived = [record for record in self.derived if record and record["@type"] not in taken]
        for record in (*written, *derived):
            data = self._with_absolute_urls(record, "")
            text = as_text({"@context": "https://schema.org", **data}).translate(_SCRIPT_SAFE)
            yield f'<script type="application/ld+json">{text}</script>'

    def _written_records(self) -> Iterator[Json]:
        if self.target.category:
            return
        # The key "jsonld" needs no declaration.
        kinds = {"jsonld": KINDS["jsonld"]} | {field["key"]: kind_of(field) for field in self.fields}
        for key, kind in kinds.items():
            if not kind.is_structured_data:
                continue
            value = self.values.get(key)
            for record in value if isinstance(value, list) else [value]:
                if record and isinstance(record, dict):
                    yield record

    def _priced(self, record: Json) -> Any:
        entry = self.target.entry
        # Variants that may not be sold have been taken out, and that may leave none.
        has_offers = is_priced_by_variants(self.values) or self.values.get("variants") == []
        if not entry or entry.collection != PRODUCTS or not has_offers:
            return record
        return with_offers(record, self.values, text_of(self.site.setup["commerce"].get("currency")).upper())

    def _with_absolute_urls(self, value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: self._with_absolute_urls(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [self._with_absolute_urls(inner, key) for inner in value]
        return self._absolute(value) if key in _URL_KEYS and isinstance(value, str) else value
