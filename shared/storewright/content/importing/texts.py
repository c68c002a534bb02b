"""Imported text as entries hold it."""

import re
from html import escape

from storewright.content.addresses import slug_from
from storewright.content.sanitize import clean_html
from storewright.jsontext import Json

_BLOCK = re.compile(
    r"</?(?:p|div|h\d|[uod]l|li|d[dt]|t(?:able|head|body|foot|[rdh])|pre|figure|blockquote|hr|address)\b"
)
_PRE = re.compile(r"(<pre\b.*?</pre>)", re.DOTALL)


def id_from(text: str) -> str:
    return slug_from(text, 100, keep="_")


def rich_text(source: str) -> Json | None:
    """Sanitised. Outside any block, a blank line parts paragraphs, as it does in WordPress and in a cell."""
    source = source if re.search(r"<[a-zA-Z/!]|&#?\w+;", source) else escape(source, quote=False)
    pieces: list[str] = []
    for number, part in enumerate(_PRE.split(re.sub(r"<!--.*?-->", "", source, flags=re.DOTALL))):
        chunks = [part] if number % 2 else filter(None, map(str.strip, re.split(r"\n\s*\n", part)))
        pieces += [c if _BLOCK.search(c) else "<p>{}</p>".format(c.replace("\n", "<br>")) for c in chunks]
    cleaned = clean_html("\n".join(pieces)).strip()
    return {"type": "html", "value": cleaned} if cleaned else None
