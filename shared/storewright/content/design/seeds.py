"""The few choices that a design was expanded from. `setup/design` keeps them as `seeds`, for the audit."""

import re
from collections.abc import Iterator
from typing import Any

from storewright.jsontext import Json, is_number

_HEX = re.compile(r"#[0-9a-fA-F]{6}")
_COLOURS = ("primary", "accent", "neutral")
_SIZES = ("baseSize", "scaleRatio")
_FONTS = {"headingFont": "heading", "bodyFont": "body"}
_RANGES = {"radius": (0, 32), "baseSize": (14, 22), "scaleRatio": (1.1, 1.5)}
_CHOICES = {"density": ("compact", "regular", "airy"), "scheme": ("auto", "light", "dark")}


def seed_problems(seeds: object) -> Iterator[str]:
    if not isinstance(seeds, dict) or "primary" not in seeds:
        yield '"seeds" is written by commitDesign, and has at least "primary".'
        return
    for name, value in seeds.items():
        if not _is_seed(name, value):
            yield f'"seeds.{name[:40]}" is no seed that previewDesign gives.'


def _is_seed(name: str, value: Any) -> bool:
    if name in _RANGES:
        least, most = _RANGES[name]
        return is_number(value) and least <= value <= most
    if name in _COLOURS:
        return isinstance(value, str) and bool(_HEX.fullmatch(value))
    return isinstance(value, str) and (name in _FONTS or value in _CHOICES.get(name, ()))


def seeds_after(earlier: Json, new: Json) -> Json:
    """The seeds of a design once `new` is committed. Those that make one group of tokens go together."""
    replaced = _COLOURS + (_SIZES if new.keys() & _SIZES else ())
    return {name: value for name, value in earlier.items() if name not in replaced} | new


def tokens_from(seeds: Json) -> Json:
    from storewright.content.design import palette

    tokens: Json = {
        "color": palette.colour_tokens(seeds["primary"], seeds.get("accent"), seeds.get("neutral"))
    }
    if fonts := {token: seeds[name] for name, token in _FONTS.items() if name in seeds}:
        tokens["font"] = fonts
    if seeds.keys() & _SIZES:
        tokens["text"] = palette.text_tokens(seeds.get("baseSize", 16), seeds.get("scaleRatio", 1.28))
    if "density" in seeds:
        tokens["space"] = palette.space_tokens(seeds["density"])
    if "radius" in seeds:
        tokens["radius"] = palette.radius_tokens(seeds["radius"])
    if "scheme" in seeds:
        tokens["scheme"] = seeds["scheme"]
    return tokens
