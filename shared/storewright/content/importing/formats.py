"""The exports that are no tables. To add one, give it a row in `FORMATS`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding

from storewright.content.importing.blogs.ghost import read_ghost
from storewright.content.importing.blogs.wordpress import read_wordpress
from storewright.content.importing.plan import Plan
from storewright.decoding import text_of

_UNREADABLE = "\ufffd"


class Format(NamedTuple):
    # Matches the file's first characters, without leading space.
    start: re.Pattern[bytes]
    # Is given the file's text, the collection for its posts, and the old site's address.
    read_text: Callable[[str, str, str | None], Plan]

    def read(
        self, content: bytes, collection: str, encoding: str | None = None, old_site: str | None = None
    ) -> Plan:
        text = _text(content, encoding)
        plan = self.read_text(text, collection, old_site)
        for number, line in enumerate(text.split("\n") if _UNREADABLE in text else (), 1):
            if (at := line.find(_UNREADABLE)) >= 0:
                plan.leave_out("Broken characters", number, line[max(0, at - 30) : at + 30])
        return plan


FORMATS = [
    # A server may print PHP's warnings before the XML.
    Format(re.compile(rb"<|(?:PHP )?(?:Warning|Notice|Deprecated):.*<\?xml", re.DOTALL), read_wordpress),
    Format(re.compile(rb'(?:\[\s*)?\{\s*"'), read_ghost),
]


def format_of(content: bytes) -> Format | None:
    # Without any byte order mark, or the zero bytes of UTF-16.
    head = content[:8000].translate(None, b"\0\xff\xfe\xef\xbb\xbf").lstrip()
    return next((each for each in FORMATS if each.start.match(head)), None)


def _text(content: bytes, encoding: str | None) -> str:
    declared = html_body_declared_encoding(content)
    if encoding or declared is None:
        return text_of(content, encoding)
    # A site that has moved to UTF-8 may still declare its old encoding, and WordPress cuts some texts in
    # the middle of a character.
    text = content.decode("utf-8-sig", "replace")
    broken = text.count(_UNREADABLE)
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    return text if whole >= broken else text_of(content, None if declared == "utf-8" else declared)
