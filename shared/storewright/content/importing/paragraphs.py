"""Paragraphs and line breaks as WordPress shows them. Its classic editor stores them as new lines."""

import re

_BLOCKS = (
    "address|article|aside|blockquote|caption|col|colgroup|d[dlt]|details|div|fieldset|figcaption|figure|"
    "footer|form|h[1-6]|header|hgroup|hr|legend|li|menu|nav|[ou]l|p|section|summary|t(?:able|body|foot|head|[dhr])"
)
# An element whose white space is its own, or else one tag of a block.
_BOUNDARY = re.compile(
    rf"<(?P<verbatim>pre|script|style|textarea)\b.*?(?:</(?P=verbatim)\s*>|\Z)"
    rf"|<(?P<slash>/?)(?P<block>{_BLOCKS})(?=[\s/>])[^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"<[a-zA-Z/][^<>]*+>")
_PLAYER_PART = re.compile(r"\s*+(<(?:source|track|/audio|/video|/picture)\b)|\s++", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*+/?>[ \t]*+\n?", re.IGNORECASE)
_PARAGRAPH = re.compile(r"<p(?![^<>]*\bid=)[\s>]", re.IGNORECASE)
_SEEN = re.compile(r"<(?:img|audio|video)\b", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# They can hold no paragraph.
_ONE_LINE = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary", "legend", "caption"})


def with_paragraphs(source: str, *, lines_count: bool = True) -> str:
    """Puts loose text in paragraphs. Where `lines_count`, a blank line parts them and a new line breaks."""
    source = _COMMENT.sub("", re.sub(r"\r\n?", "\n", source))
    pieces: list[str] = []
    opened: list[str] = []
    end = 0
    for found in _BOUNDARY.finditer(source):
        pieces.append(_run(source[end : found.start()], opened[-1] if opened else None, lines_count))
        end = found.end()
        name = (found["block"] or "").lower()
        if opened[-1:] == ["p"] and (name or found["verbatim"].lower() == "pre"):
            # Any block ends a paragraph, closed or not. An empty one is dropped.
            opened.pop()
            if pieces[-1] or not _PARAGRAPH.match(pieces[-2]):
                pieces.append("</p>")
            else:
                del pieces[-2:]
        if name == "p" and found["slash"]:
            continue
        pieces.append(found[0])
        if found["slash"]:
            _close(opened, name)
        elif name not in ("", "hr", "col"):
            opened.append(name)
    pieces.append(_run(source[end:], opened[-1] if opened else None, lines_count))
    return "".join(pieces)


def _close(opened: list[str], name: str) -> None:
    # Only the nearest are searched, so that stray closing tags cost no more than others.
    if name in opened[-8:]:
        while opened.pop() != name:
            pass


def _run(text: str, within: str | None, lines_count: bool) -> str:
    """Marks up the text between two blocks' tags."""
    text = _TAG.sub(lambda tag: tag[0].replace("\n", " "), text.strip(" \t\n"))
    if lines_count:
        text = _PLAYER_PART.sub(lambda found: found[1] or found[0], _BREAK.sub("\n", text))
        parts = [re.sub(r"\n[ \t]*+", "<br>", part.strip()) for part in re.split(r"\n\s*\n", text)]
    else:
        parts = [re.sub(r"\n\s*+", " ", text)]
    parts = [part for part in parts if part]
    if within == "p":
        return "</p><p>".join(parts)
    if within in _ONE_LINE:
        return "<br>".join(parts)
    if len(parts) == 1 and within not in (None, "blockquote"):
        return parts[0]
    # A part that shows nothing is a tag around a block, such as a link's.
    return "".join(
        f"<p>{part}</p>" if _SEEN.search(part) or _TAG.sub("", part).strip() else part for part in parts
    )
