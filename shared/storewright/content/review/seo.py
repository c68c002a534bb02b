"""The site check: what search engines and link previews would find missing."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from storewright.content.commerce.products import PRODUCTS
from storewright.content.documents.keys import value_at
from storewright.content.documents.spelling import composed
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.markup import words_of
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.content.fields.typed import is_rich_text, typed_values
from storewright.content.review.first_seen import FirstSeen
from storewright.content.review.outline import Finding, Outline, ReviewedEntry, Schema, Tally, line_of, quoted
from storewright.content.routing.addresses import HOME, NOT_FOUND, PAGES
from storewright.jsontext import Json

MAX_TITLE = 60
MIN_DESCRIPTION = 50
MAX_DESCRIPTION = 160
EXCERPT_CHARACTERS = 300
SITE_IMAGES = {"favicon": "favicon", "shareImage": "image for links that people share"}
_ARTICLES = ("articles", "posts", "blog", "news", "journal")
_NOT_PROSE = ("title", "slug", "seo", "status", "schemaId")
_WEB = "setup/web"


class SiteCheck:
    """One check of a site. Give `entry` every entry, then call `conclude`."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._texts = FirstSeen()
        self._without_seo: defaultdict[str, Tally] = defaultdict(Tally)
        self._indexed: defaultdict[str, Tally] = defaultdict(Tally)
        self._with_slug: defaultdict[str, Tally] = defaultdict(Tally)

    def entry(self, entry: ReviewedEntry) -> Iterator[Finding]:
        path, values = entry
        if values.get("status") == "draft" or (path.collection, path.id) == (PAGES, NOT_FOUND):
            return
        schema = self._outline.schema_of(*path.schema_ids)
        is_page = self._outline.has_pages(path.collection)
        has_seo = any(field["kind"] == "seo" for field in schema.fields)
        yield from _cover(entry, schema)
        if value_at(values, ["seo", "noindex"]) is True:
            return
        if is_page:
            self._indexed[path.collection].add(path)
            yield from _structured_data(entry, schema)
            if not has_seo:
                self._without_seo[schema.path].add(path)
        elif values.get("slug"):
            self._with_slug[path.collection].add(path)
        if is_page or has_seo:
            excerpt = partial(_excerpt, values, schema.fields)
            for check, key, label in self._texts_of(entry, is_page):
                yield Finding(check, str(path), label, key, excerpt=excerpt)

    def _texts_of(self, entry: ReviewedEntry, is_page: bool) -> Iterator[tuple[str, str, str]]:
        path, values = entry
        key = "seo.description"
        title = line_of(value_at(values, ["seo", "title"])) or line_of(values.get("title"))
        description = line_of(value_at(values, ["seo", "description"])) or self._site_description(entry)
        name = quoted(line_of(values.get("title")) or path.id)
        if not description:
            yield "descriptions.missing", key, f"{name} has no description for search results."
        if not is_page:
            return
        if not title:
            yield "titles.missing", "title", f"{name} has no title."
        elif first := self._earlier(entry, "title", title):
            yield "titles.duplicate", "seo.title", f"The title {quoted(title)} is also that of {first}."
        if len(title) > MAX_TITLE:
            yield (
                "titles.long",
                "seo.title",
                f"{name} has a title of {len(title)} characters, over {MAX_TITLE}.",
            )
        if not description:
            return
        if first := self._earlier(entry, "description", description):
            yield "descriptions.duplicate", key, f"{name} has the same description as {first}."
        if _plain(description) in (_plain(title), _plain(line_of(values.get("title")))):
            yield "descriptions.copiesTitle", key, f"The description of {name} only repeats its title."
        elif not MIN_DESCRIPTION <= len(description) <= MAX_DESCRIPTION:
            check = "descriptions.short" if len(description) < MIN_DESCRIPTION else "descriptions.long"
            wanted = f"write {MIN_DESCRIPTION} to {MAX_DESCRIPTION}"
            yield check, key, f"{name} has a description of {len(description)} characters; {wanted}."

    def _earlier(self, entry: ReviewedEntry, kind: str, text: str) -> str | None:
        return self._texts.earlier_holder(
            f"{entry.path.locale} {kind} {composed(text).casefold()}", str(entry.path)
        )

    def _site_description(self, entry: ReviewedEntry) -> str:
        """The site's own description, for the front page, which falls back to it."""
        if (entry.path.collection, entry.path.id) != (PAGES, HOME):
            return ""
        text = self._outline.setting("web").get("description")
        if isinstance(text, dict):
            text = text.get(entry.path.locale) or text.get(self._outline.routing.default_locale)
        return line_of(text)

    def conclude(self, absent_files: set[str]) -> Iterator[Finding]:
        """Finds what the whole site lacks. `absent_files` are the `site_images` that do not exist."""
        sources = site_images(self._outline)
        for key, meaning in SITE_IMAGES.items():
            if not sources[key] or sources[key] in absent_files:
                state = f"is {quoted(sources[key])}, which does not exist" if sources[key] else "is not set"
                yield Finding(key, _WEB, f"The site's {meaning} {state}.", key)
        for path, pages in self._without_seo.items():
            label = f'{pages.count} page(s) use a schema with no {{"key": "seo", "kind": "seo"}} for editors.'
            yield Finding("seo.noContainer", path, label, "fields", pages.paths)
        listed = value_at(self._outline.setting("web"), ["sitemap", "collections"])
        for collection, pages in self._indexed.items():
            if isinstance(listed, list) and collection not in (PAGES, *listed):
                label = f'"{collection}" has {pages.count} page(s), and is left out of the sitemap.'
                yield Finding("sitemap", _WEB, label, "sitemap.collections", pages.paths)
        for collection, entries in self._with_slug.items():
            label = f'"{collection}" has slugs but no route, so it has no pages and is not in the sitemap.'
            yield Finding("sitemap", "setup/data", label, "collections", entries.paths)
        for collection in sorted(self._indexed.keys() - {PAGES}):
            schema = self._outline.schema_of(collection)
            if not _structured_data_keys(schema) and not _describes_itself(collection, schema):
                label = f'"{collection}" has no jsonld field to say what its entries are.'
                yield Finding("structuredData.noContainer", schema.path, label, "fields")


def site_images(outline: Outline) -> dict[str, str]:
    given = {key: outline.setting("web").get(key) for key in SITE_IMAGES}
    return {
        key: line_of(image.get("src") if isinstance(image, dict) else image) for key, image in given.items()
    }


def _structured_data_keys(schema: Schema) -> list[str]:
    return [field["key"] for field in schema.fields if kind_of(field).is_structured_data]


def _plain(text: str) -> str:
    return composed(text).casefold().rstrip(".!")


def _cover(entry: ReviewedEntry, schema: Schema) -> Iterator[Finding]:
    keys = [field["key"] for field in schema.fields if kind_of(field).is_picture]
    if "cover" in keys:
        key = "cover"
    elif keys and entry.path.collection in _ARTICLES:
        key = keys[0]
    else:
        return
    if not line_of(value_at(entry.values, [key, "src"])):
        name = quoted(line_of(entry.values.get("title")) or entry.path.id)
        yield Finding("cover", str(entry.path), f"{name} has no cover image.", key)


def _describes_itself(collection: str, schema: Schema) -> bool:
    """Whether the site makes its entries' structured data, as a product's or an article's."""
    is_dated = any(
        field["key"] == "date" and field["kind"] in ("date", "datetime") for field in schema.fields
    )
    return collection == PRODUCTS or is_dated


def _structured_data(entry: ReviewedEntry, schema: Schema) -> Iterator[Finding]:
    if _describes_itself(entry.path.collection, schema):
        return
    keys = _structured_data_keys(schema)
    if keys and entry.path.collection != PAGES and not any(map(entry.values.get, (*keys, "jsonld"))):
        name = quoted(line_of(entry.values.get("title")) or entry.path.id)
        yield Finding("structuredData.noRecord", str(entry.path), f"{name} has no JSON-LD.", keys[0])


def _excerpt(values: Json, fields: list[FieldDeclaration]) -> str:
    """The entry's first words, to write a description from."""
    text = ""
    prose = {key: value for key, value in values.items() if key not in _NOT_PROSE}
    for key, value, field in typed_values(prose, fields, {}):
        if is_rich_text(value):
            text += " " + words_of(line_of(value.get("value")))
        elif not key.lower().endswith(("alt", "srcset")) and _is_prose(line := line_of(value), field):
            text += f" {line}"
        if len(text) > EXCERPT_CHARACTERS + 1:
            cut = text.strip()[:EXCERPT_CHARACTERS]
            return (cut.rpartition(" ")[0] or cut[:-1]) + "…"
    return text.strip()


def _is_prose(line: str, field: ValueDeclaration | None) -> bool:
    """Whether a plain text is words for readers. One that nothing declares must have several."""
    if field is None:
        return " " in line
    kind = kind_of(field)
    return bool(line) and kind.is_prose and not kind.is_rich_text
