"""The words of a new store's content. In the starters' files, "$key" stands for one of `texts.json`."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any


@cache
def _table() -> dict[str, dict[str, str]]:
    table: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("texts.json").read_text("utf-8"))
    return table


def texts_in(locale: str) -> dict[str, str]:
    """Every text in the locale's language or, if that does not ship, in English."""
    language = locale.partition("-")[0]
    return {key: texts.get(language, texts["en"]) for key, texts in _table().items()}


def worded(value: Any, texts: Mapping[str, str]) -> Any:
    """A copy of the value, with its texts filled in."""
    if isinstance(value, dict):
        return {key: worded(inner, texts) for key, inner in value.items()}
    if isinstance(value, list):
        return [worded(inner, texts) for inner in value]
    if isinstance(value, str) and value.startswith("$"):
        return texts[value[1:]]
    return value
