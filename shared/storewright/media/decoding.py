"""From an image's bytes to upright sRGB frames that carry no metadata."""

import io
import struct
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import pi_heif
from PIL import ExifTags, Image, ImageCms, JpegImagePlugin, TiffImagePlugin

from storewright.errors import ApiError
from storewright.media.bands import bands, upright
from storewright.media.sniffing import NotAnImage, image_kind

MAX_PIXELS = 100_000_000
# A pixel takes 4 bytes, and 8 while it is turned upright. These formats' decoders take 11 to 20.
_MAX_PIXELS_OF = {"webp": 40_000_000, "avif": 40_000_000, "heic": 64_000_000, "tiff": 64_000_000}
_MAX_HEAVY_JPEG_PIXELS = 64_000_000
_MAX_HEAVY_HEIC_PIXELS = 40_000_000
# Each row and column has costs of its own, which outweigh the pixels of a picture that is one pixel wide.
_MAX_SIDE = 100_000
# For all of an animation's frames, which are held at once.
MAX_ANIMATION_PIXELS = 60_000_000
_MAX_LIGHT_PIXELS = 26_000_000
# EXIF's orientations from this one on swap width and height.
_FIRST_QUARTER_TURN = 5
_FULL_CHROMA = 444
_MAX_FRAMES = 1000
_PLUGINS = {"heic": "HEIF"}
# In other formats a further frame is another picture, such as a JPEG's depth map.
_ANIMATED = ("gif", "webp", "png", "avif")
# What Pillow reports of a file that says nothing about its author, place or colour space.
_HARMLESS = frozenset(
    {"jfif", "jfif_version", "jfif_unit", "jfif_density", "dpi", "progressive", "progression", "adobe"}
    | {"adobe_transform", "transparency", "interlace", "gamma", "srgb", "chromaticity", "aspect", "version"}
    | {"background", "duration", "loop", "extension", "timestamp", "bbox", "blend", "disposal"}
)
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, struct.error)

pi_heif.register_heif_opener(thumbnails=False)
# Pillow warns from 89 megapixels. The limit that counts is checked below.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


@dataclass
class Picture:
    kind: str
    # Each is RGB, or RGBA if anything shows through.
    frames: list[Image.Image] = field(default_factory=list)
    durations: list[int] = field(default_factory=list)
    # How often an animation plays; 0 is for ever.
    plays: int = 0
    # Its own bytes are fit to publish: upright, sRGB, with no metadata.
    is_clean: bool = True
    was_flattened: bool = False

    @property
    def is_transparent(self) -> bool:
        return any(frame.mode == "RGBA" for frame in self.frames)


def decode(content: bytes, *, animate: bool = True, for_width: int | None = None) -> Picture:
    """With `for_width`, it takes little memory, and may give fewer pixels than the file has."""
    kind = image_kind(content)
    if kind is None or kind == "svg":
        raise NotAnImage
    try:
        image = Image.open(io.BytesIO(content), formats=[_PLUGINS.get(kind, kind.upper())])
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except _DAMAGE:
        raise NotAnImage from None
    try:
        _check_size(image, kind)
        if for_width:
            _read_lightly(image, kind, for_width)
        return _read(image, kind, animate)
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except _DAMAGE as error:
        raise ApiError("invalid", f"This {kind.upper()} image is damaged or cut short: {error}") from None


def _check_size(image: Image.Image, kind: str) -> None:
    pixels = image.width * image.height
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        # A tile is decoded whole, however little of it lies inside the picture.
        tags = image.tag_v2
        tile = int(tags.get(TiffImagePlugin.TILEWIDTH, 0)) * int(tags.get(TiffImagePlugin.TILELENGTH, 0))
        pixels = max(pixels, tile)
    if kind in _MAX_PIXELS_OF and pixels > _MAX_PIXELS_OF[kind]:
        raise _too_many_pixels(f"An image in {kind.upper()}", _MAX_PIXELS_OF[kind])
    if pixels > MAX_PIXELS:
        raise _too_many_pixels()
    if pixels > _MAX_HEAVY_JPEG_PIXELS and kind == "jpeg" and _is_heavy_jpeg(image):
        raise _too_many_pixels("A JPEG in CMYK, or a progressive one in full colour,", _MAX_HEAVY_JPEG_PIXELS)
    if pixels > _MAX_HEAVY_HEIC_PIXELS and kind == "heic" and _is_heavy_heic(image):
        raise _too_many_pixels("A HEIC with transparency, or in full colour,", _MAX_HEAVY_HEIC_PIXELS)
    if max(image.size) > _MAX_SIDE:
        raise ApiError("too_large", f"An image is at most {_MAX_SIDE:,} pixels wide or high. Scale it down.")


def _read_lightly(image: Image.Image, kind: str, width: int) -> None:
    # A JPEG decodes at a half, a quarter or an eighth of its size for that much less work.
    is_on_its_side = kind == "jpeg" and _orientation(image) >= _FIRST_QUARTER_TURN
    image.draft(None, (1, width) if is_on_its_side else (width, 1))
    limit = _MAX_LIGHT_PIXELS // 2 if kind in _MAX_PIXELS_OF else _MAX_LIGHT_PIXELS
    if image.width * image.height > limit:
        raise _too_many_pixels(limit=limit)


def _is_heavy_jpeg(image: Image.Image) -> bool:
    """Tells whether its decoder may hold two bytes for each of a pixel's colours, beside the picture."""
    is_subsampled = image.mode == "L" or JpegImagePlugin.get_sampling(image) > 0
    return image.mode == "CMYK" or (bool(image.info.get("progressive")) and not is_subsampled)


def _is_heavy_heic(image: Image.Image) -> bool:
    return image.has_transparency_data or image.info.get("chroma") == _FULL_CHROMA


def _read(image: Image.Image, kind: str, animate: bool) -> Picture:
    picture = Picture(kind)
    picture.plays = _plays(image, kind)
    count = getattr(image, "n_frames", 1) if kind in _ANIMATED else 1
    is_too_long = count > _MAX_FRAMES or count * image.width * image.height > MAX_ANIMATION_PIXELS
    if count > 1 and (is_too_long or not animate):
        count = 1
        picture.was_flattened = True
    for index in range(count):
        if index:
            image.seek(index)
            # A GIF's later frames can enlarge it.
            if sum(frame.width * frame.height for frame in (image, *picture.frames)) > MAX_ANIMATION_PIXELS:
                raise _too_many_pixels("An animation whose frames grow", MAX_ANIMATION_PIXELS)
        image.load()
        if not _is_clean(image):
            picture.is_clean = False
        picture.durations.append(round(image.info.get("duration") or 0))
        picture.frames.append(_frame_of(image))
    return picture


def _plays(image: Image.Image, kind: str) -> int:
    loop: int | None = image.info.get("loop")
    if kind != "gif":
        return loop or 0
    # A GIF counts its repeats, where the other formats count their plays.
    if loop is None:
        return 1
    return 0 if loop == 0 else loop + 1


def _is_clean(image: Image.Image) -> bool:
    # A JPEG's other segments hold such things as maker notes and further pictures.
    segments = {name for name, _ in getattr(image, "applist", ())} - {"APP0", "APP14"}
    has_metadata = any(value for key, value in image.info.items() if key not in _HARMLESS)
    return image.mode != "CMYK" and not segments and not has_metadata


def _frame_of(image: Image.Image) -> Image.Image:
    shows_through = image.has_transparency_data and any(
        _alpha(_in_eight_bits(band)).getextrema() != (255, 255) for _, band in bands(image)
    )
    convert = partial(_in_srgb, _to_srgb(image), shows_through)
    return upright(image, _orientation(image), "RGBA" if shows_through else "RGB", convert)


def _orientation(image: Image.Image) -> int:
    # Damaged metadata is no reason to refuse the pixels.
    with suppress(*_DAMAGE, TypeError):
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1


def _to_srgb(image: Image.Image) -> ImageCms.ImageCmsTransform | None:
    if profile := image.info.get("icc_profile"):
        # A profile that is damaged, or is for another colour space, is ignored, as browsers do.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.buildTransform(io.BytesIO(profile), srgb, _colour_mode(image), "RGB")
    return None


def _colour_mode(image: Image.Image) -> str:
    if image.mode in ("L", "LA") or image.mode.startswith("I"):
        return "L"
    return "CMYK" if image.mode == "CMYK" else "RGB"


def _in_srgb(
    transform: ImageCms.ImageCmsTransform | None, with_alpha: bool, band: Image.Image
) -> Image.Image:
    band = _in_eight_bits(band)
    alpha = _alpha(band) if with_alpha else None
    # Pillow warns when a conversion drops a palette's transparency, which `alpha` has kept.
    band.info.pop("transparency", None)
    colours = band.convert(_colour_mode(band))
    colours = transform.apply(colours) if transform else colours.convert("RGB")
    if alpha:
        colours.putalpha(alpha)
    return colours


def _in_eight_bits(band: Image.Image) -> Image.Image:
    if not band.mode.startswith("I"):
        return band
    # Converted directly, sixteen bits would be clipped to white.
    return band.convert("I").point(lambda level: level / 257).convert("L")


def _alpha(band: Image.Image) -> Image.Image:
    return band.convert("RGBA").getchannel("A")


def _too_many_pixels(subject: str = "An image", limit: int = MAX_PIXELS) -> ApiError:
    return ApiError("too_large", f"{subject} is at most {limit // 10**6} megapixels. Scale it down.")
