"""A blog's source as rich text."""

import re

from storewright.content.importing.blogs.embeds import (
    Tell,
    with_addresses_embedded,
    with_frames_embedded,
    with_pictures_loaded,
)
from storewright.content.importing.blogs.links import OldSite
from storewright.content.importing.blogs.shortcodes import Shortcodes, with_listings
from storewright.content.importing.paragraphs import with_paragraphs

_VERBATIM = re.compile(r"<(pre|code|script|style)\b.*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# The reader of the XML lets no control character through, so no text has this mark.
_SET_ASIDE = re.compile("\x01([0-9]+)\x01")


def html_body(source: str, site: OldSite, tell: Tell, *, lines_count: bool = False) -> str:
    shown = with_pictures_loaded(with_frames_embedded(source, tell))
    return with_paragraphs(site.with_absolute_sources(shown), lines_count=lines_count)


def wordpress_body(source: str, site: OldSite, shortcodes: Shortcodes, *, lines_count: bool) -> str:
    """Code that a post quotes stays as it is written, with any shortcode or address in it."""
    quoted: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        quoted.append(found[0])
        return f"\x01{len(quoted) - 1}\x01"

    def put_back(found: re.Match[str]) -> str:
        return quoted[int(found[1])]

    source = _COMMENT.sub("", _VERBATIM.sub(set_aside, with_listings(source)))
    source = with_addresses_embedded(shortcodes.expanded(source), shortcodes.tell)
    return html_body(_SET_ASIDE.sub(put_back, source), site, shortcodes.tell, lines_count=lines_count)
