"""Finds where two pictures of a page differ. What has only moved up or down does not count."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from io import BytesIO
from itertools import accumulate, groupby
from typing import NamedTuple
from zlib import crc32

from PIL import Image, ImageChops

# Differences that are nearer than this are one region.
_NEAR = 32
_MARGIN = 6
_SMOOTHING = 48
_WEBP_QUALITY = 75


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Marked(NamedTuple):
    webp: bytes
    width: int
    height: int
    boxes: list[Box]


def compare(before: bytes | None, after: bytes | None) -> tuple[Marked | None, Marked | None]:
    """Takes PNGs of one width. Where one picture has what the other lacks, the other gets a thin box."""
    old, new = (
        Image.open(BytesIO(each), formats=["PNG"]).convert("RGB") if each else None
        for each in (before, after)
    )
    pairs = _differences(old, new) if old and new else []
    return (
        _marked(old, [pair[0] for pair in pairs]) if old else None,
        _marked(new, [pair[1] for pair in pairs]) if new else None,
    )


def _marked(picture: Image.Image, boxes: list[Box]) -> Marked:
    content = BytesIO()
    picture.save(content, "WEBP", quality=_WEBP_QUALITY, method=1)
    padded = [
        Box(
            max(0, box.left - _MARGIN),
            max(0, box.top - _MARGIN),
            min(picture.width, box.right + _MARGIN),
            min(picture.height, box.bottom + _MARGIN),
        )
        for box in boxes
    ]
    return Marked(content.getvalue(), picture.width, picture.height, padded)


def _rows(picture: Image.Image) -> list[int]:
    pixels = memoryview(picture.tobytes())
    stride = picture.width * 3
    return [crc32(pixels[start : start + stride]) for start in range(0, len(pixels), stride)]


def _unequal_bands(old: list[int], new: list[int]) -> Iterator[tuple[range, range]]:
    """Compares runs of equal rows, since a page's many blank rows would make it quadratic."""
    runs = [[(digest, len(list(same))) for digest, same in groupby(rows)] for rows in (old, new)]
    old_tops, new_tops = ([0, *accumulate(height for _, height in each)] for each in runs)
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, runs[0], runs[1]).get_opcodes():
        if kind == "equal":
            continue
        was = range(old_tops[old_start], old_tops[old_end])
        now = range(new_tops[new_start], new_tops[new_end])
        while was and now and old[was[0]] == new[now[0]]:
            was, now = was[1:], now[1:]
        while was and now and old[was[-1]] == new[now[-1]]:
            was, now = was[:-1], now[:-1]
        yield was, now


def _differences(old: Image.Image, new: Image.Image) -> list[tuple[Box, Box]]:
    old_rows = _rows(old)
    new_rows = _rows(new)
    contents: list[tuple[Box, Box]] = []
    spacings: list[tuple[Box, Box]] = []
    for was, now in _unequal_bands(old_rows, new_rows):
        pair = _narrowed(old, new, was, now)
        rows = {*old_rows[max(0, was.start - 1) : was.stop], *new_rows[now.start : now.stop]}
        if pair:
            (spacings if len(rows) == 1 else contents).append(pair)
    # Space that gave way to a change is not a second change.
    merged: list[tuple[Box, Box]] = []
    for before, after in contents or spacings:
        if merged and before.top - merged[-1][0].bottom < _NEAR:
            merged[-1] = (_joined(merged[-1][0], before), _joined(merged[-1][1], after))
        else:
            merged.append((before, after))
    return merged


def _joined(upper: Box, lower: Box) -> Box:
    return Box(min(upper.left, lower.left), upper.top, max(upper.right, lower.right), lower.bottom)


def _narrowed(old: Image.Image, new: Image.Image, was: range, now: range) -> tuple[Box, Box] | None:
    """Narrows bands of one height to the pixels that differ. None if they look the same."""
    if abs(len(was) - len(now)) > 1:
        return Box(0, was.start, old.width, was.stop), Box(0, now.start, new.width, now.stop)
    height = max(len(was), len(now))
    # With the rows on either side, which what has moved may have been drawn into.
    before = old.crop((0, was.start - 1, old.width, was.start + height + 1))
    after = new.crop((0, now.start - 1, old.width, now.start + height + 1))
    if was == now:
        difference = ImageChops.difference(before, after)
    else:
        difference = ImageChops.lighter(_beyond_neighbours(before, after), _beyond_neighbours(after, before))
    found = difference.crop((0, 1, old.width, height + 1)).getbbox()
    if found is None:
        return None
    left, top, right, bottom = found
    return Box(left, was.start + top, right, was.start + bottom), Box(
        left, now.start + top, right, now.start + bottom
    )


def _beyond_neighbours(picture: Image.Image, other: Image.Image) -> Image.Image:
    """Where a move by part of a pixel, which only blends a row with the next, cannot explain the picture."""
    above = ImageChops.offset(other, 0, 1)
    below = ImageChops.offset(other, 0, -1)
    lightest = ImageChops.lighter(other, ImageChops.lighter(above, below))
    darkest = ImageChops.darker(other, ImageChops.darker(above, below))
    excess = ImageChops.lighter(ImageChops.subtract(picture, lightest), ImageChops.subtract(darkest, picture))
    return excess.point(lambda level: 255 if level > _SMOOTHING else 0)
