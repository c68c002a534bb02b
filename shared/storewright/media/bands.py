"""Work on a picture a few rows at a time. Pillow would make whole copies, of up to 400 MB each."""

import math
from collections.abc import Callable, Iterator

from PIL import Image

_BAND_PIXELS = 2**21
# How many source pixels to each side Lanczos reads, for each time that it shrinks.
_LANCZOS_REACH = 3
# Shrinking by a whole factor first is much quicker, and looks the same if Lanczos has this much left to do.
_LEFT_TO_LANCZOS = 3
_MAX_REDUCTION = 64
# By EXIF orientation: how to turn a band, and whether the source's first rows end up last.
_TURNS = {
    2: (Image.Transpose.FLIP_LEFT_RIGHT, False),
    3: (Image.Transpose.ROTATE_180, True),
    4: (Image.Transpose.FLIP_TOP_BOTTOM, True),
    5: (Image.Transpose.TRANSPOSE, False),
    6: (Image.Transpose.ROTATE_270, True),
    7: (Image.Transpose.TRANSVERSE, True),
    8: (Image.Transpose.ROTATE_90, False),
}
_SIDEWAYS = (5, 6, 7, 8)

Box = tuple[float, float, float, float]


def bands(image: Image.Image, multiple_of: int = 1) -> Iterator[tuple[int, Image.Image]]:
    """Gives each band, with the number of its first row."""
    rows = max(1, _BAND_PIXELS // image.width // multiple_of) * multiple_of
    for top in range(0, image.height, rows):
        yield top, image.crop((0, top, image.width, min(top + rows, image.height)))


def upright(
    image: Image.Image, orientation: int, mode: str, convert: Callable[[Image.Image], Image.Image]
) -> Image.Image:
    """Makes a new image in `mode`, turned as its EXIF orientation says."""
    is_sideways = orientation in _SIDEWAYS
    turn, is_reversed = _TURNS.get(orientation, (None, False))
    result = Image.new(mode, (image.height, image.width) if is_sideways else image.size)
    for top, band in bands(image):
        start = image.height - top - band.height if is_reversed else top
        converted = convert(band) if turn is None else convert(band).transpose(turn)
        result.paste(converted, (start, 0) if is_sideways else (0, start))
    return result


def resized(image: Image.Image, size: tuple[int, int], box: Box) -> Image.Image:
    """Shrinks the part in `box` to `size`."""
    width, height = size
    left, top, right, bottom = box
    shrinkage = min((right - left) / width, (bottom - top) / height)
    factor = min(_MAX_REDUCTION, int(shrinkage / _LEFT_TO_LANCZOS))
    if factor > 1:
        image = _reduced(image, factor)
        left, top, right, bottom = (edge / factor for edge in box)
    scale = (bottom - top) / height
    margin = math.ceil(_LANCZOS_REACH * max(1, scale)) + 1
    rows = max(1, int(_BAND_PIXELS / image.width / scale))
    result = Image.new(image.mode, size)
    for first in range(0, height, rows):
        count = min(rows, height - first)
        start = top + first * scale
        end = min(bottom, start + count * scale)
        skipped = max(0, int(start) - margin)
        band = image.crop((0, skipped, image.width, min(image.height, math.ceil(end) + margin)))
        within = (left, start - skipped, right, end - skipped)
        result.paste(band.resize((width, count), Image.Resampling.LANCZOS, within), (0, first))
    return result


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    result = Image.new(image.mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top, band in bands(image, multiple_of=factor):
        result.paste(band.reduce(factor), (0, top // factor))
    return result
