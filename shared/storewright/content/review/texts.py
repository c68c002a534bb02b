"""The texts of a document that a translator must translate."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from storewright.content.documents.paths import REGISTRY, WEB_SETTINGS, DocPath
from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import ORIGIN, SCHEMA_STAMP, with_built_ins
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.markup import words_of
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.content.fields.typed import Elements, is_rich_text, typed_values
from storewright.content.routing.records import rows_of
from storewright.jsontext import Json

TRANSLATIONS = DocPath("setup", "translations")
SETTINGS_WITH_TEXTS = (TRANSLATIONS, WEB_SETTINGS, REGISTRY)
# Under a locale in setup/translations: the texts that are rightly the same, and codes of those still right.
ACCEPTED = "_accepted"

_ROW_NAMES = ("key", "id", "sku")
_NOT_SHOWN = ("slug", "status", "publishAt", "authorUserId", SCHEMA_STAMP, ORIGIN)
_FORM_TEXTS = ("label", "hint", "submit", "success", "options")
# Where nothing declares them, these keys hold no words.
_TECHNICAL = frozenset({*_ROW_NAMES, "type", "kind", "src", "srcset", "href", "url", "category", "class"})
_PLACEHOLDER = re.compile(r"\{\w+\}|\S+@\S+|(?:https?://|www\.)\S+")
_WORD = re.compile(r"(?<![\w'’-])[^\W\d_][\w'’-]*")
_IDENTIFIER = re.compile(r"[a-z0-9_-]+|[#/]\S*")


class Text(NamedTuple):
    key: str
    words: str


# By address: a text's key, with a row's name in place of its index, since each locale has its own order.
Texts = dict[str, Text]


def words_in(text: str) -> list[str]:
    """Its words, without numbers, units, codes, addresses and placeholders."""
    found = _WORD.findall(_PLACEHOLDER.sub(" ", text))
    return [
        word for word in found if not any(map(str.isdigit, word)) and (len(word) > 2 or not word.isascii())
    ]


def all_texts(values: Any, key: str = "", address: str = "") -> Texts:
    """Every text that is not blank, whatever it is for. Rich text is its words."""
    if is_rich_text(values):
        values = words_of(str(values.get("value") or ""))
    if isinstance(values, str):
        words = composed(" ".join(values.split()))
        return {address[1:]: Text(key[1:], words)} if words else {}
    found: Texts = {}
    for step, name, inner in _steps(values):
        found |= all_texts(inner, f"{key}.{step}", f"{address}.{name}")
    return found


def _steps(value: Any) -> Iterator[tuple[str | int, str, Any]]:
    if isinstance(value, dict):
        yield from ((key, key, inner) for key, inner in value.items())
    elif isinstance(value, list):
        names = [_name_of(row) for row in value]
        are_named = all(names) and len(set(names)) == len(names)
        for index, row in enumerate(value):
            yield index, f"[{names[index] if are_named else index}]", row


def _name_of(row: Any) -> str | None:
    if not isinstance(row, dict) or row.get("type") == "element":
        return None
    return next((row[key] for key in _ROW_NAMES if isinstance(row.get(key), str)), None)


def entry_texts(values: Json, fields: list[FieldDeclaration], elements: Elements) -> Texts:
    """The texts that each locale has of its own."""
    declarations = {key: each for key, _, each in typed_values(values, with_built_ins(fields), elements)}

    def is_translated(text: Text) -> bool:
        steps = text.key.split(".")
        if steps[0] in _NOT_SHOWN or text.key not in declarations or not words_in(text.words):
            return False
        around = [declarations.get(".".join(steps[:length])) for length in range(1, len(steps) + 1)]
        return _is_translated(text, [step for step in steps if not step.isdigit()][-1:], around)

    return {address: text for address, text in all_texts(values).items() if is_translated(text)}


def _is_translated(text: Text, names: list[str], around: list[ValueDeclaration | None]) -> bool:
    name = "".join(names)
    declared = [each for each in around if each]
    if any(each.get("translate") is False for each in declared):
        return False
    if name == "alt":
        return True
    if any(each.get("general") for each in declared):
        return False
    if own := around[-1]:
        return kind_of(own).is_prose and not own.get("literal")
    kinds = {each["kind"] for each in declared}
    if "form" in kinds:
        return name in _FORM_TEXTS
    if "seo" in kinds:
        return name in ("title", "description")
    if any(kind_of(each).is_stored_file for each in declared):
        return False
    return name not in _TECHNICAL and not _IDENTIFIER.fullmatch(text.words) and text.words[0] != "<"


def setting_texts(path: DocPath, values: Json, locale: str, default: str) -> Texts:
    """One locale's texts in a setting. One that is given without a locale is the default locale's."""
    if path == TRANSLATIONS:
        own = values.get(locale)
        words = {key: each for key, each in own.items() if key != ACCEPTED} if isinstance(own, dict) else {}
        return {address: Text(f"{locale}.{key}", text) for address, (key, text) in all_texts(words).items()}
    found: Texts = {}
    for address, key, given in _by_locale(path, values, default):
        texts = given if isinstance(given, dict) else {default: given}
        if isinstance(text := texts.get(locale), str) and text.strip():
            found[address] = Text(f"{key}.{locale}" if texts is given else key, " ".join(text.split()))
    return found


def _by_locale(path: DocPath, values: Json, default: str) -> Iterator[tuple[str, str, Any]]:
    """The address, the key and the value of each setting that can have a text for each locale."""
    if path == WEB_SETTINGS:
        yield "description", "description", values.get("description")
        nav = values.get("nav")
        for name, item in nav.items() if isinstance(nav, dict) else ():
            if isinstance(item, dict):
                yield f"nav.{name}", f"nav.{name}.label", item.get("label")
        return
    for place, row in enumerate(rows_of(values)):
        for index, category in enumerate(row.get("categories") or ()):
            labels = {default: category.get("label") or category["key"], **(category.get("labels") or {})}
            yield f"{row['key']}.{category['key']}", f"collections.{place}.categories.{index}.labels", labels
