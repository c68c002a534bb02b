"""The check of a store's languages: what is not translated, and what has changed since it was."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

from storewright.content.commerce.products import PRODUCTS, variants_of
from storewright.content.documents.paths import DocPath
from storewright.content.fields.bindings import calls_in
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.typed import typed_values
from storewright.content.review.outdated import field_of
from storewright.content.review.outline import Finding, Outline, ReviewedEntry, line_of, named, quoted
from storewright.content.review.shared_words import is_shared_word
from storewright.content.review.texts import (
    ACCEPTED,
    SETTINGS_WITH_TEXTS,
    TRANSLATIONS,
    Text,
    Texts,
    all_texts,
    entry_texts,
    setting_texts,
    words_in,
)
from storewright.content.review.units import Unit
from storewright.content.routing.addresses import HOME, NOT_FOUND, PAGES
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.content.templates.handlebars.nodes import BlockTag, Literal, tags_in
from storewright.content.words.table import is_shipped
from storewright.ids import digest
from storewright.jsontext import Json

UNTRANSLATED = "untranslated"
OUTDATED = "outdated_translation"
_NAME_WORDS = 4
_EXAMPLES = 5
_NAMING_KEYS = re.compile(r"(?i)(^|\.)(vendor|brand|manufacturer|author|sku|barcode|address|city)(\.\[\])?$")
_WORDING_KEYS = re.compile(r"(?i)(^|\.)(productType|tags|label|\w*heading|submit|success)(\.\[\])?$")
# The shop's own people read this one, in the default locale.
_NOTICE = "templates/store/form-notice"


class TakenAsNames(TypedDict):
    """A field that is translated nowhere, and whose texts all look like names."""

    path: str
    key: str
    count: int
    examples: list[str]


class LanguageCheck:
    """One check of a store. Give it every `template`, then every `family`, then call `conclude`."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.default, *self.others = outline.routing.locales
        self._elements: dict[str, list[FieldDeclaration]] = {}
        self._accepted = {locale: self._accepted_in(locale) for locale in self.others}
        self._used_keys: set[str] = set()
        # What visitors may see of the product's own words: the first key of their translations.
        self._built_in: set[str] = set()
        self._replaced: set[str] = set()
        # By locale and field: whether any text there is translated, and those that may be names.
        self._translated: set[tuple[str, ...]] = set()
        self._maybe_names: list[tuple[tuple[str, ...], Finding, str]] = []
        # The variants' options that are words: each name with each of its values.
        self._options: set[tuple[str, str]] = set()

    def _accepted_in(self, locale: str) -> set[str]:
        words = self._outline.setting("translations").get(locale)
        return {
            text.words for text in all_texts(words.get(ACCEPTED) if isinstance(words, dict) else []).values()
        }

    def template(self, path: DocPath, values: Json) -> Iterator[Finding]:
        if path.folder == "elements":
            self._elements[path.id] = values.get("fields") or []
        elif str(path) == "templates/web/cart":
            self._replaced.add("cart")
        if str(path) == _NOTICE:
            return
        for key in ("html", "data", "subject"):
            if not isinstance(source := values.get(key), str):
                continue
            source, given = _for_every_locale(source)
            unit = Unit.of(str(path), {"html": source})
            self._used_keys |= unit.texts
            own = self._outline.setting("web")
            given += [own[name] for name in re.findall(r"@site\.(\w+)", source) if _is_own_words(name, own)]
            if texts := [text for text in (*unit.literal_texts, *given) if self._is_fixed_wording(text)]:
                label = (
                    f"It shows {named([*map(quoted, texts)])} in every language. "
                    'Write {{t "key"}}, with its words in setup/translations.'
                )
                yield Finding(UNTRANSLATED, str(path), label, key)

    def _is_fixed_wording(self, text: str) -> bool:
        others = (locale for locale in self.others if not _is_same_language(locale, self.default))
        return self._has_words(text) and any(text not in self._accepted[locale] for locale in others)

    def _has_words(self, text: str) -> bool:
        return bool(words_in(text.replace(self._outline.root["name"], " ")))

    def family(self, entries: Sequence[ReviewedEntry]) -> Iterator[Finding]:
        by_locale = {entry.path.locale: entry for entry in entries}
        original = by_locale.get(self.default)
        if original is None or original.values.get("status") == "draft":
            return
        self._note_built_in(original)
        if original.path.collection == PRODUCTS:
            self._options.update(_worded_options(original.values))
        source = self.texts_of(original)
        for locale in self.others:
            path = original.path.in_locale(locale)
            if locale not in by_locale:
                if source:
                    name = quoted(line_of(original.values.get("title")) or path.id)
                    keys = ", ".join(_top_keys(source))
                    label = f"{name} has no translation. Translate {keys} from {original.path}."
                    yield Finding(UNTRANSLATED, str(path), label)
            elif by_locale[locale].values.get("status") == "draft":
                yield Finding(
                    UNTRANSLATED, str(path), "It is a draft, so visitors get the original.", "status"
                )
            else:
                yield from self._compared(path, locale, source, all_texts(by_locale[locale].values))

    def texts_of(self, entry: ReviewedEntry) -> Texts:
        return entry_texts(
            entry.values, self._outline.schema_of(*entry.path.schema_ids).fields, self._elements
        )

    def _note_built_in(self, entry: ReviewedEntry) -> None:
        path = entry.path
        if path.collection == PRODUCTS and self._outline.setting("commerce").get("currency"):
            self._built_in.add("cart")
        if path.collection == PAGES and path.id in (HOME, NOT_FOUND):
            (self._built_in if path.id == HOME else self._replaced).add("notFound")
        fields = self._outline.schema_of(*path.schema_ids).fields
        if any(
            each and each["kind"] == "form"
            for _, _, each in typed_values(entry.values, fields, self._elements)
        ):
            self._built_in.add("form")

    def _compared(self, path: DocPath, locale: str, source: Texts, own: Texts) -> Iterator[Finding]:
        changed = {
            text.words for address, text in source.items() if own.get(address, text).words != text.words
        }
        # A word that the original's sentences have in lower case, and their translations lack, is no name.
        ordinary = {word for text in changed for word in words_in(text) if word.islower()}
        ordinary -= {word for text in own.values() for word in words_in(text.words)}
        kept = {(field_of(address), text.words) for address, text in source.items()}
        for address, text in source.items():
            field = (locale, path.collection if path.is_content else path.id, field_of(address))
            translation = own.get(address)
            if translation is None:
                key = text.key if path.is_content else _in_locale(path, text.key, self.default, locale)
                yield Finding(
                    UNTRANSLATED, str(path), f"It lacks a translation of {quoted(text.words)}.", key
                )
            elif (field[2], translation.words) not in kept:
                self._translated.add(field)
            # An image's alt is often a copy of a field that templates show in its place.
            elif not (address.endswith(".alt") and text.words in changed):
                yield from self._unchanged(path, field, translation, ordinary)

    def _unchanged(
        self, path: DocPath, field: tuple[str, ...], text: Text, ordinary: set[str]
    ) -> Iterator[Finding]:
        locale = field[0]
        if text.words in self._accepted[locale] or _is_same_language(locale, self.default):
            return
        if _NAMING_KEYS.search(field[2]) or not self._has_words(text.words):
            return
        if is_shared_word(text.words, locale, self.default):
            return
        label = f"It still says {quoted(text.words)}. If that is right, see {ACCEPTED} in the rule languages."
        finding = Finding(UNTRANSLATED, str(path), label, text.key)
        words = words_in(text.words.replace(self._outline.root["name"], " "))
        is_name = len(words) <= _NAME_WORDS and all(word[0].isupper() for word in words)
        if not is_name or _is_interface(path, field[2]) or any(word.lower() in ordinary for word in words):
            yield finding
        else:
            self._maybe_names.append((field, finding, text.words))

    def conclude(self, built_in: Mapping[str, str]) -> Iterator[Finding]:
        """`built_in` has the product's own English words, by their keys."""
        for locale in self.others:
            for path in SETTINGS_WITH_TEXTS:
                source, own = self._setting(path, locale)
                yield from self._compared(path, locale, source, own)
                if path == TRANSLATIONS:
                    yield from self._never_written(locale, built_in, {*source, *own})
                    yield from self._unwritten_options(locale, {*source, *own})
        # Capitals alone do not make a name in a field that is otherwise translated.
        yield from (finding for field, finding, _ in self._maybe_names if field in self._translated)

    def taken_as_names(self) -> list[TakenAsNames]:
        """What `conclude` let pass: only a reader can tell a list of dishes from a list of people."""
        found: dict[tuple[str, ...], TakenAsNames] = {}
        for field, _, words in self._maybe_names:
            if field not in self._translated:
                locale, collection, key = field
                first = TakenAsNames(path=f"{locale}/{collection}", key=key, count=0, examples=[])
                names = found.setdefault(field, first)
                names["count"] += 1
                if len(names["examples"]) < _EXAMPLES and words[:80] not in names["examples"]:
                    names["examples"].append(words[:80])
        return list(found.values())

    def _unwritten_options(self, locale: str, written: set[str]) -> Iterator[Finding]:
        """Variants are general, so their options are translated among the fixed words."""
        if _is_same_language(locale, self.default):
            return
        for name, value in self._options:
            if f"{name}.{value}" not in written and self._accepted[locale].isdisjoint((name, value)):
                label = "A variant's option has no translation: see the rule languages."
                yield Finding(UNTRANSLATED, str(TRANSLATIONS), label, f"{locale}.{name}.{value}")

    def _setting(self, path: DocPath, locale: str) -> tuple[Texts, Texts]:
        values = self._outline.setting(path.id)
        source = setting_texts(path, values, self.default, self.default)
        worded = {address: text for address, text in source.items() if self._has_words(text.words)}
        return worded, setting_texts(path, values, locale, self.default)

    def _never_written(
        self, locale: str, built_in: Mapping[str, str], written: set[str]
    ) -> Iterator[Finding]:
        written = written | set(
            setting_texts(TRANSLATIONS, self._outline.setting("translations"), self.default, "")
        )
        wanted = {key: "A template shows it." for key in self._used_keys if key and not key.endswith(".")}
        if is_shipped(locale):
            wanted = {key: why for key, why in wanted.items() if key not in built_in}
        else:
            shown = self._built_in - self._replaced
            if shown & {"cart", "form"}:
                shown.add("problem")
            wanted |= {
                key: f"Visitors get the built-in {quoted(words)}."
                for key, words in built_in.items()
                if key.partition(".")[0] in shown
            }
        for key in sorted(wanted.keys() - written):
            yield Finding(
                UNTRANSLATED, str(TRANSLATIONS), f"It has no text. {wanted[key]}", f"{locale}.{key}"
            )

    def outdated_entry(
        self, original: ReviewedEntry, translation: ReviewedEntry, sources: Mapping[str, str]
    ) -> Iterator[Finding]:
        """`sources` has the original's former words, by the address of what was translated from them."""
        path = translation.path
        return self._outdated(
            path, path.locale, all_texts(original.values), self.texts_of(translation), sources
        )

    def outdated_setting(self, path: DocPath, locale: str, sources: Mapping[str, str]) -> Iterator[Finding]:
        return self._outdated(path, locale, *self._setting(path, locale), sources)

    def _outdated(
        self, path: DocPath, locale: str, source: Texts, own: Texts, sources: Mapping[str, str]
    ) -> Iterator[Finding]:
        for address in sources.keys() & own.keys():
            now = source[address].words if address in source else ""
            code = f"ok-{digest(now, own[address].words)[:10]}"
            if code not in self._accepted[locale]:
                was, has = _where_they_part(sources[address], now)
                label = (
                    f"It was translated from {was}; the original now has {has if now else 'nothing'}. "
                    f'Translate it again or, if it is still right, add "{code}" to {locale}.{ACCEPTED}.'
                )
                yield Finding(OUTDATED, str(path), label, own[address].key)


def _where_they_part(old: str, new: str) -> tuple[str, str]:
    shared = next(
        (place for place, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None
    )
    start = max(0, (min(len(old), len(new)) if shared is None else shared) - 25)
    cut = "…" if start else ""
    return quoted(cut + old[start:]), quoted(cut + new[start:])


def _is_interface(path: DocPath, field: str) -> bool:
    """Whether it is a setting's word, a form's, a label or a page's title, which are never names."""
    if not path.is_content or ".fields.[]." in field or _WORDING_KEYS.search(field):
        return True
    return path.collection == PAGES and field == "title"


def _worded_options(product: Json) -> Iterator[tuple[str, str]]:
    for variant in variants_of(product):
        options = variant.get("options")
        for name, value in options.items() if isinstance(options, dict) else ():
            # A size such as XXL is the same everywhere.
            if isinstance(value, str) and any(word.strip("XSML") for word in words_in(value)):
                yield name, value


def _is_same_language(one: str, other: str) -> bool:
    return one.partition("-")[0] == other.partition("-")[0]


def _top_keys(texts: Texts) -> list[str]:
    """An image is often general, so only its `alt` is named."""
    keys = (text.key for text in texts.values())
    return list(
        dict.fromkeys(key if key.partition(".")[2] == "alt" else key.partition(".")[0] for key in keys)
    )


def _in_locale(path: DocPath, key: str, default: str, locale: str) -> str:
    """Where a setting's text goes. One that has no locales yet must be written whole, as a map of them."""
    if path == TRANSLATIONS:
        return locale + key.removeprefix(default)
    return f"{key.removesuffix(default)}{locale}" if key.endswith(f".{default}") else key


def _is_own_words(name: str, web: Json) -> bool:
    """Whether a key of setup/web is a sentence of the site's own, which has no form for other locales."""
    text = web.get(name)
    if name in ("description", "headTags", "address") or not isinstance(text, str):
        return False
    return sum(word.islower() for word in words_in(text)) > 1 and " " in text


def _for_every_locale(source: str) -> tuple[str, list[str]]:
    """The template without the blocks that choose by locale, and the words that it hands to helpers."""
    for tag in list(tags_in(compile_template(source).nodes)):
        if isinstance(tag, BlockTag) and "@locale" in tag.source and "else" not in tag.source:
            source = source[: tag.start] + " " * (tag.end - tag.start) + source[tag.end :]
    given = [
        value.value
        for _, call in calls_in(compile_template(source).nodes)
        for key, value in call.options
        if call.name == "element" or key == "alt"
        if isinstance(value, Literal) and isinstance(value.value, str) and "class" not in key.lower()
        if value.value[:1].isupper() or not value.value.isascii()
    ]
    return source, given
