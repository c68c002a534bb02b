"""Imported text as entries hold it."""

import re
from html import escape

from storewright.content.fields.unshown import left_out_of
from storewright.content.importing.plan import Plan
from storewright.content.routing.addresses import slug_from
from storewright.content.templates.sanitize import clean_html
from storewright.jsontext import Json

_BLOCK = re.compile(
    r"</?(?:p|div|h\d|[uod]l|li|d[dt]|t(?:able|head|body|foot|[rdh])|pre|figure|blockquote|hr|address)\b"
)
_PRE = re.compile(r"(<pre\b.*?(?:</pre>|\Z))", re.DOTALL)


def id_from(text: str) -> str:
    return slug_from(text, 100, keep="_")


def rich_text(source: str, plan: Plan, line: int) -> Json | None:
    """Makes sanitised rich text. Outside any block a blank line parts paragraphs, as in WordPress."""
    if not re.search(r"<[a-zA-Z/!]|&#?\w+;", source):
        source = escape(source, quote=False)
    uncommented = re.sub(r"<!--.*?(?:-->|\Z)", "", source, flags=re.DOTALL)
    pieces: list[str] = []
    for number, part in enumerate(_PRE.split(uncommented)):
        is_preformatted = number % 2 == 1
        if is_preformatted:
            pieces.append(part)
        else:
            pieces += [_as_block(chunk.strip()) for chunk in re.split(r"\n\s*\n", part) if chunk.strip()]
    return sanitised("\n".join(pieces), plan, line)


def sanitised(whole: str, plan: Plan, line: int) -> Json | None:
    """Rich text of HTML that has its paragraphs. What it loses is reported."""
    for loss in left_out_of(whole):
        plan.leave_out(f"In rich text: {loss}", line, _example_of(loss, whole))
    cleaned = clean_html(whole).strip()
    return {"type": "html", "value": cleaned} if cleaned else None


def _example_of(loss: str, source: str) -> str:
    """The source from the first tag that has what the loss names, or else from its start."""
    tags = re.findall(r"<[^<>]*>", source)
    names = re.findall(r"[\w-]{3,}", loss)
    tag = next((tag for name in names for tag in tags if re.search(rf"[<\s\"]{name}[\s=>:]", tag)), "")
    return source[source.find(tag) :]


def _as_block(chunk: str) -> str:
    if _BLOCK.search(chunk):
        return chunk
    return "<p>" + chunk.replace("\n", "<br>") + "</p>"
