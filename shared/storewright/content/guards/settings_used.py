"""The single settings that markup and styles name: fixed words, design tokens and the currency."""

import re
from typing import Literal, NamedTuple

from storewright.content.commerce.products import variants_of
from storewright.content.documents.spelling import composed
from storewright.content.fields.values import walk
from storewright.jsontext import Json

_HELPER = r"(?:\{\{[{~]?|\()\s{0,20}"
# With more arguments, as in {{t "sizes" size}}, the first names a group of words.
_WORDS = re.compile(rf"""{_HELPER}t\s{{1,20}}["']([^"'{{}}]{{1,200}})["']""")
_MONEY = re.compile(rf"{_HELPER}(?:money|buy)\s")
_TOKEN = re.compile(r"var\(\s{0,20}--([a-z]{1,20}-[a-z0-9-]{1,100})")


class SettingKey(NamedTuple):
    # The id of its document under `setup`.
    document: Literal["translations", "design", "commerce"]
    name: str


def words_of_options(product: Json) -> set[SettingKey]:
    """The fixed words in which the built-in buy form, cart and filters say a product's options."""
    names = set()
    for variant in variants_of(product):
        options = variant.get("options")
        for name, value in options.items() if isinstance(options, dict) else ():
            names |= {f"filters.{name}", f"{name}.{value}"}
    return {SettingKey("translations", composed(name)) for name in names}


def settings_named_by(values: Json | None) -> set[SettingKey]:
    named = set()
    for text in walk(values):
        if not isinstance(text, str):
            continue
        if "{{" in text:
            named |= {SettingKey("translations", composed(key)) for key in _WORDS.findall(text)}
            if _MONEY.search(text):
                named.add(SettingKey("commerce", "currency"))
        if "var(" in text:
            named |= {SettingKey("design", name) for name in _TOKEN.findall(text)}
    return named
