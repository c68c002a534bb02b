"""The one image pipeline: a field's format, its maximum size, and each of its variants."""

import asyncio
import io
import math
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from PIL import Image

from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.media.bands import resized
from storewright.media.decoding import Picture, decode
from storewright.media.sniffing import image_kind

if TYPE_CHECKING:
    from storewright.content.fields.records import ImageOptions

_WEB_FORMATS = ("jpeg", "png", "gif", "webp", "avif")
_QUALITY = {"jpeg": 88, "webp": 84, "avif": 65}
_PAGE_QUALITY = 80
_LONGEST_SIDE = {"webp": 16383, "avif": 16383, "jpeg": 65500}
# For a picture's frames, a rendition's frames and the encoder together.
_WORKING_BYTES = 780 * 2**20
_BYTES_PER_PIXEL = 4
# What an encoder takes for each pixel of noise, without and with transparency. The others work row by row.
_ENCODER_BYTES = {"webp": (28, 50), "avif": (32, 36), "gif": (12, 12)}
# Encoding in several scans holds the whole picture again.
_MAX_PROGRESSIVE_PIXELS = 25_000_000
_MAX_ENCODED_BYTES = 128 * 2**20
# One thread, since one picture may take all of `_WORKING_BYTES`, and not one of those that storage needs.
_workers = ThreadPoolExecutor(1, "images")

T = TypeVar("T")


@frozen
class Rendition:
    content: bytes
    width: int
    height: int
    # It has another shape than the picture, and so cannot stand in for it in a srcset.
    is_cropped: bool = False


@frozen
class Prepared:
    format: str
    main: Rendition
    variants: dict[str, Rendition] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


class _BoundedBuffer(io.BytesIO):
    """Stops an encoder that has written more than there is room for."""

    def __init__(self, room: int) -> None:
        super().__init__()
        self._room = room

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._room:
            raise ApiError(
                "too_large",
                f"With its variants, this image would be over {_MAX_ENCODED_BYTES // 2**20} MiB. "
                'Scale it down, or give its field a "maxWidth".',
            )
        return super().write(data)


async def prepare(content: bytes, options: "ImageOptions") -> Prepared:
    """Fits an image to its field. With no options it keeps its size and, if browsers show it, its format."""
    return await _on_worker(partial(_prepare, content, options))


async def still_within(content: bytes, side: int, max_bytes: int) -> Prepared:
    """Makes one frame that any model reads: a PNG if it came without loss and fits, else a JPEG or WebP."""
    return await _on_worker(partial(_still_within, content, side, max_bytes))


async def narrowed(content: bytes, width: int) -> Prepared | None:
    """Makes a lighter copy for a page. None if it is animated or unreadable, or no copy is lighter."""
    try:
        return await _on_worker(partial(_narrowed, content, width))
    except ApiError:
        return None


async def main_colours(content: bytes) -> dict[str, int]:
    """Finds a picture's few main colours, each with its weight."""
    if image_kind(content) == "svg":
        return Counter(re.findall(r"#[0-9a-fA-F]{3,6}\b", content.decode(errors="replace")))
    return await _on_worker(partial(_main_colours, content))


async def _on_worker(work: Callable[[], T]) -> T:
    def without_leftovers() -> T:
        try:
            return work()
        except ApiError as error:
            # Its traceback would keep the pixels alive while the next picture is decoded.
            refusal = error.with_traceback(None)
            refusal.__context__ = None
        raise refusal

    return await asyncio.get_running_loop().run_in_executor(_workers, without_leftovers)


def _main_colours(content: bytes) -> dict[str, int]:
    small = _on_white(decode(content, animate=False).frames[0].resize((96, 96), Image.Resampling.NEAREST))
    counted: Any = small.quantize(10, Image.Quantize.FASTOCTREE).convert("RGB").getcolors()
    return {f"#{bytes(colour).hex()}": count for count, colour in counted}


def _prepare(content: bytes, options: "ImageOptions") -> Prepared:
    picture = decode(content, animate=options.get("format") != "jpeg")
    kind = options.get("format") or _natural_format(picture)
    longest = _LONGEST_SIDE.get(kind, 2**31)
    max_width = min(options.get("maxWidth") or longest, longest)
    max_height = min(options.get("maxHeight") or longest, longest)
    whole = picture.frames[0].size
    size = _contained(whole, max_width, max_height)
    quality = options.get("quality")
    warnings = []
    if kind == "jpeg" and picture.is_transparent:
        warnings.append("JPEG has no transparency, so the picture was put on white.")
        picture.frames = [_on_white(frame) for frame in picture.frames]
    room = _MAX_ENCODED_BYTES
    if picture.is_clean and kind == picture.kind and size == whole and not quality:
        # Encoding it again could only lose detail.
        main = Rendition(content, *size)
        if picture.was_flattened and options.get("variants"):
            warnings.append("The animation is too long to resize, so its variants are stills.")
    else:
        main = _render(picture, kind, size, quality, room)
        room -= len(main.content)
        if (main.width, main.height) != size:
            size = (main.width, main.height)
            warnings.append(f"It was too large for {kind.upper()}, and is now {size[0]} by {size[1]} pixels.")
        if picture.was_flattened:
            cause = "JPEG cannot hold one" if kind == "jpeg" else "it has too many frames for its size"
            warnings.append(f"The animation was flattened to its first frame, because {cause}.")
    variants = {}
    for variant in options.get("variants") or ():
        width = variant.get("width") or size[0]
        height = variant.get("height") or size[1]
        if variant.get("fit") == "cover":
            rendition = _render(picture, kind, _contained((width, height), *size), quality, room, crop=True)
        else:
            smaller = _contained(size, width, height)
            rendition = main if smaller == size else _render(picture, kind, smaller, quality, room)
        if rendition is not main:
            room -= len(rendition.content)
        variants[variant["key"]] = rendition
    return Prepared(kind, main, variants, warnings)


def _still_within(content: bytes, side: int, max_bytes: int) -> Prepared:
    picture = decode(content, animate=False)
    lossy = "webp" if picture.is_transparent else "jpeg"
    kind = "png" if picture.kind in ("png", "gif", "bmp") else lossy
    while True:
        rendition = _render(
            picture, kind, _contained(picture.frames[0].size, side, side), None, _MAX_ENCODED_BYTES
        )
        if len(rendition.content) <= max_bytes:
            return Prepared(kind, rendition)
        if kind == lossy:
            side = side * 3 // 4
        kind = lossy


def _narrowed(content: bytes, width: int) -> Prepared | None:
    picture = decode(content, animate=False, for_width=width)
    if picture.was_flattened:
        return None
    # JPEG encodes several times as fast, and a visitor is waiting.
    kind = "webp" if picture.is_transparent else "jpeg"
    size = _contained(picture.frames[0].size, width, _LONGEST_SIDE[kind])
    rendition = _render(picture, kind, size, _PAGE_QUALITY, _MAX_ENCODED_BYTES)
    return Prepared(kind, rendition) if len(rendition.content) < len(content) else None


def _natural_format(picture: Picture) -> str:
    if picture.kind in _WEB_FORMATS:
        return picture.kind
    return "png" if picture.is_transparent else "jpeg"


def _contained(size: tuple[int, int], width: int, height: int) -> tuple[int, int]:
    """Gives the same shape, within the box. Nothing is ever enlarged."""
    scale = min(1, width / size[0], height / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _affordable(picture: Picture, kind: str, size: tuple[int, int]) -> tuple[int, int]:
    """Gives the size, or the largest of its shape that can be encoded in the memory that is left."""
    count = len(picture.frames)
    opaque_cost, transparent_cost = _ENCODER_BYTES.get(kind, (0, 0))
    cost = transparent_cost if picture.is_transparent else opaque_cost
    if count > 1:
        # An animation's encoder copies every frame, and works on several at once.
        cost = 3 * cost + (count + 6) * _BYTES_PER_PIXEL
    cost += count * _BYTES_PER_PIXEL
    left = _WORKING_BYTES - sum(frame.width * frame.height for frame in picture.frames) * _BYTES_PER_PIXEL
    scale = min(1, math.sqrt(left / (cost * size[0] * size[1])))
    return max(1, int(size[0] * scale)), max(1, int(size[1] * scale))


def _render(
    picture: Picture, kind: str, size: tuple[int, int], quality: int | None, room: int, crop: bool = False
) -> Rendition:
    size = _affordable(picture, kind, size)
    frames = [_sized(frame, size, crop) for frame in picture.frames]
    if picture.is_transparent:
        frames = [frame if frame.mode == "RGBA" else frame.convert("RGBA") for frame in frames]
    options: dict[str, Any] = {"quality": quality or _QUALITY[kind]} if kind in _QUALITY else {}
    if kind == "jpeg":
        options["progressive"] = size[0] * size[1] <= _MAX_PROGRESSIVE_PIXELS
    elif kind == "avif":
        options["speed"] = 8
    if len(frames) > 1:
        options |= {"save_all": True, "append_images": frames[1:], "duration": picture.durations}
        if kind != "gif":
            options["loop"] = picture.plays
        else:
            # Each frame is whole, so the one before must not show through it.
            if picture.is_transparent:
                options["disposal"] = 2
            if picture.plays != 1:
                options["loop"] = max(0, picture.plays - 1)
    encoded = _BoundedBuffer(room)
    frames[0].save(encoded, kind.upper(), **options)
    return Rendition(encoded.getvalue(), *size, crop)


def _sized(frame: Image.Image, size: tuple[int, int], crop: bool) -> Image.Image:
    if frame.size == size:
        return frame
    width = float(frame.width)
    height = float(frame.height)
    if crop:
        scale = min(width / size[0], height / size[1])
        width = min(width, size[0] * scale)
        height = min(height, size[1] * scale)
    left = (frame.width - width) / 2
    top = (frame.height - height) / 2
    return resized(frame, size, (left, top, left + width, top + height))


def _on_white(frame: Image.Image) -> Image.Image:
    if frame.mode != "RGBA":
        return frame
    white = Image.new("RGB", frame.size, "white")
    white.paste(frame, mask=frame)
    return white
