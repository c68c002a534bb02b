"""The widths in which the site serves a large photo, at its address with `?w=`."""

from collections.abc import Mapping
from typing import Any

WIDTH_PARAMETER = "w"
# Few, so that no visitor can fill a cache with sizes.
WIDTHS = (320, 640, 960, 1280, 1920, 2560)
# For where a browser cannot choose.
USUAL_WIDTH = 1920
_PHOTO_TYPES = ("image/jpeg", "image/png", "image/webp", "image/avif")
_LARGE_BYTES = 150_000


def is_large_photo(file: Mapping[str, Any]) -> bool:
    return file.get("contentType") in _PHOTO_TYPES and file["size"] > _LARGE_BYTES and not file.get("private")
