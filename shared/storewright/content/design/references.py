"""Finds the colours, fonts and radii that someone else's CSS uses most. Nothing else of it comes out."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import TypedDict

from storewright.content.design.palette import as_hex, is_grey

_SHOWN = 8
_COLOUR = re.compile(r"(?<![\w&])#[0-9a-f]{3,8}\b|\b(?:rgb|hsl|oklch)a?\([\d\s.,%/]{1,60}\)", re.IGNORECASE)
_DECLARATION = re.compile(r"(?<![\w-])([\w-]{1,60})\s{0,9}:([^;{}<>]{1,300})")
_PAINTS = re.compile(r"--|color|background|border|fill|stroke")
_FONT_NAME = re.compile(r"""\s*["']?([A-Za-z][\w-]{0,19}(?: [\w-]{1,20}){0,3})["']?\s*(?:,|!|"|$)""")
_NOT_A_FONT = re.compile(r"inherit|initial|unset|.*(icon|awesome).*", re.IGNORECASE)
_LENGTH = re.compile(r"\s*(\d{1,3}(?:\.\d{1,4})?|\.\d{1,4})(px|r?em)")


class UsedColours(TypedDict):
    """Colours in hex, the most used first."""

    colors: list[str]
    neutrals: list[str]


class UsedStyles(UsedColours):
    fonts: list[str]
    # In pixels.
    radii: list[int]


def styles_in(sources: Iterable[str]) -> UsedStyles:
    """The styles that these use most. Each source is CSS, or HTML with CSS in it."""
    colours: Counter[str] = Counter()
    fonts: Counter[str] = Counter()
    radii: Counter[int] = Counter()
    for source in sources:
        for name, value in _DECLARATION.findall(source):
            if "radius" in name and (length := _LENGTH.match(value)):
                pixels_per_unit = 1 if length[2] == "px" else 16
                radii[round(float(length[1]) * pixels_per_unit)] += 1
            elif name == "font-family" or name.startswith("--font-"):
                found = _FONT_NAME.match(value)
                if found and not _NOT_A_FONT.fullmatch(found[1]):
                    fonts[found[1]] += 1
            elif _PAINTS.search(name):
                colours.update(_COLOUR.findall(value))
    return {
        **by_use(colours),
        "fonts": [name for name, _ in fonts.most_common(_SHOWN)],
        "radii": [radius for radius, _ in radii.most_common(_SHOWN) if radius < 100],
    }


def by_use(colours: Counter[str]) -> UsedColours:
    spelt: Counter[str] = Counter()
    for text, count in colours.most_common(200):
        if colour := as_hex(text):
            spelt[colour] += count
    ordered = [colour for colour, _ in spelt.most_common()]
    greys = [colour for colour in ordered if is_grey(colour)]
    return {"colors": [colour for colour in ordered if colour not in greys][:_SHOWN], "neutrals": greys[:4]}
