"""Lets a browser take each large photo of a page in the size that it needs.

It works on the finished page, so it is the same for `{{image}}`, a plain `<img>`, rich text and CSS.
"""

import html
import re
from urllib.parse import unquote

from storewright.content.files.photo_sizes import USUAL_WIDTH, WIDTH_PARAMETER, WIDTHS, is_large_photo
from storewright.core.render.reader import SiteReader

_MAX_PHOTOS = 1000
_ADDRESS = r"""/files/[^\s"'<>()?#,]{1,1000}+"""
_EXTENSIONS = (".jpg", ".jpeg", ".png", ".webp", ".avif")
_PLACES = (
    r"(?is)<(?P<verbatim>script|textarea)\b.*?(?:</(?P=verbatim)|\Z)"
    r"""|<(?P<tag>img|video)(?P<attributes>\s(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)>"""
    rf"""|(?P<css>url\(["']?)(?P<address>{_ADDRESS})(?=["']?\))"""
)
_ATTRIBUTE = r"""([^\s/="']++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|\S*+))?"""

# Each large photo's width by its address, or 0 where that is not recorded.
_Widths = dict[str, int]


async def with_fitting_photos(reader: SiteReader, page: str) -> str:
    named = dict.fromkeys(re.findall(_ADDRESS, page))
    addresses = [address for address in named if address.lower().endswith(_EXTENSIONS)][:_MAX_PHOTOS]
    files = await reader.read_all(unquote(html.unescape(address[1:])) for address in addresses)
    widths: _Widths = {
        address: file.get("image", {}).get("width", 0)
        for address, file in zip(addresses, files, strict=True)
        if file and is_large_photo(file)
    }

    def fitted(place: re.Match[str]) -> str:
        if place["tag"]:
            return _fitted_tag(place, widths)
        if place["address"] in widths:
            return place["css"] + _at_width(place["address"], USUAL_WIDTH)
        return place[0]

    return re.sub(_PLACES, fitted, page) if widths else page


def _at_width(address: str, width: int) -> str:
    return f"{address}?{WIDTH_PARAMETER}={width}"


def _fitted_tag(tag: re.Match[str], widths: _Widths) -> str:
    written = {found[1].lower(): found for found in re.finditer(_ATTRIBUTE, tag["attributes"])}
    given = {name: (found[2] or "").strip("\"'") for name, found in written.items()}
    key = "src" if tag["tag"].lower() == "img" else "poster"
    if (source := given.get(key, "")) not in widths:
        return tag[0]
    changed = {key: _at_width(source, USUAL_WIDTH)}
    width = widths[source]
    if key == "src" and width and (srcset := _srcset(source, width, given.get("srcset", ""))):
        changed["srcset"] = srcset
        if "sizes" not in given:
            # A lazy image is laid out before it loads, so the browser can measure it.
            is_measured = given.get("loading") == "lazy" and {"width", "height"} <= given.keys()
            changed["sizes"] = f"{'auto, ' if is_measured else ''}(min-width: {width}px) {width}px, 100vw"
    # The tag may itself be inside an attribute, whose quotes are then the other kind.
    quote = "'" if written[key][2].startswith("'") else '"'
    attributes = {name: found[0] for name, found in written.items()}
    attributes |= {name: f"{name}={quote}{value}{quote}" for name, value in changed.items()}
    return f"<{tag['tag']} {' '.join(attributes.values())}>"


def _srcset(source: str, width: int, declared: str) -> str | None:
    """The declared sizes, with larger ones in place of the original. None for a list of another kind."""
    sizes: dict[int, str] = {}
    for candidate in filter(str.strip, declared.split(",")):
        if not (found := re.fullmatch(r"(\S+)\s+([0-9]{1,6})w", candidate.strip())):
            return None
        if found[1] != source:
            sizes[int(found[2])] = found[1]
    largest = max(sizes, default=0)
    for step in WIDTHS:
        # Nothing is enlarged, so the first step past the photo's own width is the last.
        if min(step, width) > largest:
            largest = min(step, width)
            sizes[largest] = _at_width(source, step)
    return ", ".join(f"{address} {size}w" for size, address in sorted(sizes.items()))
