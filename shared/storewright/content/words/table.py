"""The site's own words. Each JSON file here is a group: `form.json` has `form.submit` in every language.

A store replaces a word by writing its key in `setup/translations`.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "fr", "de", "es")
_FOLDER = Path(__file__).parent
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def groups() -> frozenset[str]:
    return frozenset(file.stem for file in _FOLDER.glob("*.json"))


@cache
def _group(name: str) -> dict[str, dict[str, str]]:
    words: dict[str, dict[str, str]] = json.loads((_FOLDER / f"{name}.json").read_text("utf-8"))
    return words


def is_shipped(locale: str) -> bool:
    return locale.partition("-")[0] in LANGUAGES


def built_in_word(locale: str, key: str) -> str | None:
    """The word in the locale's language; None if the key or the language does not ship."""
    group, _, name = key.partition(".")
    if group not in groups():
        return None
    return _group(group).get(name, {}).get(locale.partition("-")[0])


def all_words(language: str) -> dict[str, str]:
    """Every word of one of `LANGUAGES`, by its dotted key."""
    return {
        f"{group}.{name}": texts[language]
        for group in sorted(groups())
        for name, texts in _group(group).items()
    }


def filled(text: str, values: Mapping[str, object]) -> str:
    """The text with each `{name}` replaced by its value."""
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)
