"""The HTML of a link's own pages. A store's text is escaped here."""

from html import escape
from pathlib import Path
from urllib.parse import unquote, urlencode

from starlette.responses import HTMLResponse, Response

from storewright.content.comparison.records import Difference, Shown

_STYLE = Path(__file__).with_name("page.css").read_text("utf-8")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' https: data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
}
_TAGS = {"removed": "del", "added": "ins", "same": "span"}


def own_page(title: str, body: str, status: int = 200) -> Response:
    html = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><main>{body}</main></html>"
    )
    return HTMLResponse(html, status, _HEADERS)


def notice_page(title: str, text: str, status: int, onward: str | None = None) -> Response:
    button = f'<p><a class="button" href="{escape(onward)}">Back to the start</a></p>' if onward else ""
    return own_page(title, f"<h1>{escape(title)}</h1><p>{escape(text)}</p>{button}", status)


def link(text: str, style: str = "", /, **query: str) -> str:
    """To another page of the same review."""
    label = ' aria-label="Show the whole text"' if style == "fold" else ""
    return f'<a class="{style}" href="?{escape(urlencode(query))}"{label}>{escape(text)}</a>'


def difference_list(differences: list[Difference], unfold: str) -> str:
    parts = []
    last = ""
    for difference in differences:
        label = " › ".join(difference["labels"])
        if difference.get("line", 1) > 1:
            label += f", line {difference['line']}"
        if label != last:
            parts.append(f"<dt>{escape(label)}</dt>")
        last = label
        parts.append(f'<dd class="{difference["kind"]}" dir="auto">{_content(difference, unfold)}</dd>')
    return f"<dl>{''.join(parts)}</dl>"


def _content(difference: Difference, unfold: str) -> str:
    if "pieces" in difference:
        parts = [unfold] if "foldedBefore" in difference else []
        for piece in difference["pieces"]:
            tag = _TAGS[piece["change"]]
            style = ' class="note"' if "isNote" in piece else ""
            parts.append(f"<{tag}{style}>{escape(piece['text'])}</{tag}>")
        return "".join(parts) + (unfold if "foldedAfter" in difference else "")
    before = difference.get("before")
    after = difference.get("after")
    if before and after and difference["change"] == "moved":
        return escape(f"Moved from {before['text'].lower()} to {after['text'].lower()}")
    verb = ("Added: " if after else "Removed: ") if difference["kind"] == "item" else ""
    sides = [_side("del", "before", before) if before else "", _side("ins", "after", after) if after else ""]
    return verb + " → ".join(filter(None, sides))


def _side(tag: str, side: str, shown: Shown) -> str:
    thing = ""
    source = shown.get("image", "")
    if source.startswith("/files/"):
        # One address may have other bytes before and after.
        source = "?" + urlencode({side: unquote(source[1:].partition("?")[0])})
    if source.startswith(("?", "https://")):
        thing = f'<img src="{escape(source)}" alt="" loading="lazy">'
    elif "color" in shown:
        swatch = f'<rect width="100%" height="100%" fill="{escape(shown["color"])}"/>'
        thing = f'<svg aria-hidden="true">{swatch}</svg>'
    return f"<{tag}>{thing}{escape(shown['text'])}</{tag}>"
