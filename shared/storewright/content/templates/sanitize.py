"""Keeps scripts out of whatever content puts on a page."""

import html
import re

import nh3

from storewright.content.templates.anchors import with_safe_anchors
from storewright.content.templates.embeds import with_frames_as_embeds
from storewright.content.templates.tangles import is_tangled
from storewright.jsontext import well_formed

RICH_TEXT_TAGS = nh3.ALLOWED_TAGS | {"section", "tfoot", "address", "picture", "video", "audio", "source"}
RICH_TEXT_ATTRIBUTES = {
    **nh3.ALLOWED_ATTRIBUTES,
    "*": {"id", "class", "dir", "lang", "title", "role"}
    | {"aria-label", "aria-labelledby", "aria-describedby", "aria-hidden"},
    "a": {"href", "hreflang", "name", "rel", "target", "download"},
    "img": {"src", "srcset", "sizes", "alt", "width", "height", "loading"},
    "video": {"src", "poster", "controls", "loop", "muted", "playsinline", "width", "height"},
    "audio": {"src", "controls", "loop"},
    "source": {"src", "srcset", "type", "media"},
    "details": {"open"},
    "ol": {"start", "reversed", "type"},
    "time": {"datetime"},
}
_RICH_TEXT = nh3.Cleaner(tags=RICH_TEXT_TAGS, attributes=RICH_TEXT_ATTRIBUTES, link_rel=None)
# Shapes and paint only: nothing that links, loads, animates or styles the page.
_ICON = nh3.Cleaner(
    tags={"svg", "g", "path", "circle", "ellipse", "line", "polyline", "polygon", "rect", "defs", "clipPath"}
    | {"linearGradient", "radialGradient", "stop"},
    clean_content_tags={"script", "style", "title", "desc", "metadata", "text", "foreignObject"},
    attributes={
        "*": {"class", "transform", "opacity", "fill", "fill-rule", "fill-opacity", "clip-rule", "clip-path"}
        | {"stroke", "stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-miterlimit"}
        | {"stroke-dasharray", "stroke-dashoffset", "stroke-opacity", "stop-color", "stop-opacity", "offset"}
        | {"d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry", "width", "height"}
        | {"viewBox", "preserveAspectRatio", "gradientUnits", "gradientTransform"},
        **{tag: {"id"} for tag in ("clipPath", "linearGradient", "radialGradient")},
    },
    set_tag_attribute_values={"svg": {"aria-hidden": "true"}},
    link_rel=None,
)
_SVG = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<svg[\s>]")
_ANY_TAG = re.compile(r"<[a-zA-Z/!?][^<>]*+>")
_NO_TAGS = nh3.Cleaner(tags=set())
# Browsers skip these when they read a URL's scheme.
_IGNORED_IN_URLS = re.compile(r"[\x00-\x20]+")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):")
_SCRIPT_URL = re.compile(r"javascript:|vbscript:|data:(?!image/(png|jpeg|gif|webp|avif)[;,])", re.IGNORECASE)


def clean_html(source: str) -> str:
    return with_safe_anchors(_RICH_TEXT.clean(_parsable(with_frames_as_embeds(source))))


def is_icon(source: str) -> bool:
    return bool(_SVG.match(source))


def clean_icon(source: str) -> str:
    return _ICON.clean(_parsable(source)).strip()


def plain_text(source: str) -> str:
    """Rich text's words, unescaped."""
    spaced = re.sub(r"(?i)(?=</(?:p|li|div|h[1-6]|td|th)>|<br)", " ", _parsable(source))
    return " ".join(html.unescape(_NO_TAGS.clean(spaced)).split())


def _parsable(source: str) -> str:
    """The source as the parser can take it. Of HTML that would stall it, only the words are left."""
    if is_tangled(source):
        source = _ANY_TAG.sub(" ", source).replace("<", "&lt;")
    return well_formed(source)


def is_allowed_url(url: str) -> bool:
    """Whether rich text keeps a link or an image with this address."""
    scheme = _SCHEME.match(_IGNORED_IN_URLS.sub("", url).lower())
    return scheme is None or scheme[1] in nh3.ALLOWED_URL_SCHEMES


def runs_script(url: str) -> bool:
    return bool(_SCRIPT_URL.match(_IGNORED_IN_URLS.sub("", url)))
