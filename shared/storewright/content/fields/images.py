"""What an image field may declare: its format, its maximum size and its variants.

Its value is `{src, alt, width, height, srcset?}`, with each variant's address under that variant's key.
`srcset` is the HTML attribute's text, and lists the sizes that have the picture's own shape.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from storewright.jsontext import Json

IMAGE_FORMATS = ("webp", "avif", "jpeg", "png")
MAX_VARIANTS = 8
_MAX_SIDE = 8192
_VARIANT_KEY = re.compile(r"[A-Za-z]\w{0,31}", re.ASCII)
# The other keys of an image's value.
_TAKEN = ("src", "srcset", "alt", "width", "height", "type")


def image_field_problems(field: Json, where: str) -> Iterator[str]:
    if field.get("format") not in (None, *IMAGE_FORMATS):
        yield f'"{where}.format" must be one of {", ".join(IMAGE_FORMATS)}'
    yield from _number_problems(field, ("maxWidth", "maxHeight"), _MAX_SIDE, where)
    yield from _number_problems(field, ("quality",), 100, where)
    variants = [] if field.get("variants") is None else field["variants"]
    if not isinstance(variants, list) or len(variants) > MAX_VARIANTS:
        yield f'"{where}.variants" must list up to {MAX_VARIANTS} of {{"key": "thumb", "width": 400}}'
        return
    taken = list(_TAKEN)
    for index, variant in enumerate(variants):
        here = f"{where}.variants.{index}"
        key = variant.get("key") if isinstance(variant, dict) else None
        if not isinstance(key, str) or not _VARIANT_KEY.fullmatch(key) or key in taken:
            yield f'"{here}" needs a "key" of letters and digits, other than {", ".join(taken)}'
            continue
        taken.append(key)
        yield from _number_problems(variant, ("width", "height"), _MAX_SIDE, here)
        sides = [side for side in ("width", "height") if variant.get(side) is not None]
        if variant.get("fit") not in (None, "contain", "cover"):
            yield f'"{here}.fit" must be contain or cover'
        elif len(sides) < (2 if variant.get("fit") == "cover" else 1):
            yield f'"{here}" needs a "width" or a "height", and both to fit as cover'


def _number_problems(declared: Json, keys: Sequence[str], highest: int, where: str) -> Iterator[str]:
    for key in keys:
        value: Any = declared.get(key)
        if value is not None and (type(value) is not int or not 1 <= value <= highest):
            yield f'"{where}.{key}" must be a whole number from 1 to {highest}'
