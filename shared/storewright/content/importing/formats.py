"""The exports that are no tables. To add one, give it a row in `FORMATS`."""

from collections.abc import Callable
from typing import NamedTuple

from storewright.content.importing.plan import Plan
from storewright.content.importing.wordpress import read_wordpress


class Format(NamedTuple):
    # Is given the file's first characters, without leading space.
    recognises: Callable[[bytes], bool]
    # Is given the file, and the collection for its posts.
    read: Callable[[bytes, str], Plan]


FORMATS = [
    Format(lambda head: head.startswith(b"<"), read_wordpress),
]


def format_of(content: bytes) -> Format | None:
    # Without any byte order mark, or the zero bytes of UTF-16.
    head = content[:2000].translate(None, b"\0\xff\xfe\xef\xbb\xbf").lstrip()
    return next((each for each in FORMATS if each.recognises(head)), None)
