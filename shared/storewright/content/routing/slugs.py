"""What a slug, a route or a segment may be."""

import re
from collections.abc import Iterator

from storewright.content.documents.paths import DocPath
from storewright.content.routing.addresses import HOME, PAGES, RESERVED_SEGMENTS

_MAX_SLUG_BYTES = 400
_SLUG_SEGMENT = re.compile(r"[^\s?#%\\./\x00-\x1f][^\s?#%\\/\x00-\x1f]*")


def slug_problems(path: DocPath, slug: str, locales: list[str]) -> Iterator[str]:
    if not is_url_path(slug):
        yield f'the slug "{slug[:80]}" must be words joined by - or /, with no spaces, ?, # or outer slash'
    elif path.collection == PAGES and path.id != HOME and is_taken_by_site(slug, locales):
        yield f'the slug "{slug}" starts with a segment that the site keeps for itself or for a locale'


def is_url_path(text: object) -> bool:
    return (
        isinstance(text, str)
        and len(text.encode()) <= _MAX_SLUG_BYTES
        and all(_SLUG_SEGMENT.fullmatch(segment) for segment in text.split("/"))
    )


def is_taken_by_site(url_path: str, locales: list[str]) -> bool:
    return url_path.partition("/")[0] in (*RESERVED_SEGMENTS, *locales[1:])
