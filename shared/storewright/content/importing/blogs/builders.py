"""What a post shows but keeps outside its body: reusable blocks, footnotes and Elementor's widgets."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from storewright.content.importing.blogs.embeds import Tell, embedded, image_markup, link_markup
from storewright.content.importing.blogs.wxr import Node

# A block with no content of its own, which WordPress fills in whenever it shows the page.
_DYNAMIC = re.compile(r"<!-- wp:([\w/-]++) (?:(\{[^<>]*\}) )?/-->")
# Over a whole export, since many posts may each repeat one large block.
_MAX_REUSED = 32 * 2**20
_HEADINGS = ("title", "title_text", "tab_title", "heading", "alert_title", "testimonial_name")
_TEXTS = ("editor", "html", "shortcode", "description_text", "description", "tab_content", "caption")
_MORE_TEXTS = ("testimonial_content", "alert_description", "content")


class ReusableBlocks:
    def __init__(self, nodes: list[Node]) -> None:
        self._sources = {
            node["wp:post_id"]: node["content:encoded"]
            for node in nodes
            # WordPress shows no other.
            if (node["wp:post_type"], node["wp:status"], node["wp:post_password"])
            == ("wp_block", "publish", "")
        }
        self._room = _MAX_REUSED

    def source_of(self, post_id: str, tell: Tell) -> str:
        source = self._sources.get(post_id)
        if source is None or len(source) > self._room:
            tell("Reusable blocks that are missing, not public, or repeated too often", post_id)
            return ""
        self._room -= len(source)
        return source


def whole_body(post: Node, reusable: ReusableBlocks, tell: Tell) -> str:
    """The post's source, with all that belongs in it."""
    body = post["content:encoded"]
    if post.meta.get("_elementor_data") and post.meta.get("_elementor_edit_mode", "builder") == "builder":
        widgets = "\n\n".join(_elementor(decoded(post.meta["_elementor_data"]), tell))
        tell("Elementor's layouts, but for their words and pictures", "")
        # Elementor keeps a plain copy in the body, which themes' demos and some plugins leave empty or stale.
        body = widgets or body

    def block(found: re.Match[str]) -> str:
        given = _object(decoded(found[2] or ""))
        if found[1] == "block":
            return reusable.source_of(str(given.get("ref")), tell)
        if found[1] == "footnotes":
            return _footnotes(decoded(post.meta.get("footnotes", "")))
        if found[1] in ("social-link", "navigation-link") and isinstance(given.get("url"), str):
            return (
                f"<li>{link_markup(given['url'], str(given.get('label') or given.get('service') or ''))}</li>"
            )
        tell("Blocks that WordPress fills in itself", found[1])
        return ""

    # A reusable block may hold others.
    for _ in range(3):
        body = _DYNAMIC.sub(block, body)
    episode = post.meta.get("enclosure", "").partition("\n")[0].strip()
    if episode and episode not in html.unescape(body):
        body += f"\n\n{embedded(episode, tell)}"
    return body


def decoded(text: str) -> Any:
    """JSON that a text holds, or None."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _footnotes(notes: Any) -> str:
    rows = (
        f'<li id="{html.escape(str(note.get("id", "")))}">{note.get("content", "")}</li>'
        for note in _objects(notes)
    )
    return f"<ol>{''.join(rows)}</ol>"


def _elementor(elements: Any, tell: Tell) -> Iterator[str]:
    waiting = _objects(elements)[::-1]
    while waiting:
        element = waiting.pop()
        waiting += _objects(element.get("elements"))[::-1]
        if not (kind := element.get("widgetType")):
            continue
        settings = _object(element.get("settings"))
        rows = [row for value in settings.values() for row in _objects(value)]
        parts = [part for each in (settings, *rows) for part in _widget(each, tell)]
        if not parts and kind not in ("spacer", "divider"):
            tell("Elementor's widgets with no words or pictures", str(kind))
        yield from parts


def _widget(settings: dict[str, Any], tell: Tell) -> Iterator[str]:
    texts = {key: value for key, value in settings.items() if isinstance(value, str) and value}
    # A gallery's row is itself a picture.
    picture = settings if "url" in texts and "id" in settings else _object(settings.get("image"))
    if picture.get("url"):
        yield image_markup(str(picture["url"]), str(picture.get("alt") or ""))
    level = texts.get("header_size", "")
    tag = level if re.fullmatch("h[2-6]", level) else "h2"
    yield from (f"<{tag}>{texts[key]}</{tag}>" for key in _HEADINGS if key in texts)
    yield from (texts[key] for key in (*_TEXTS, *_MORE_TEXTS) if key in texts)
    if words := texts.get("text") or texts.get("button_text"):
        address = _object(settings.get("link")).get("url")
        yield link_markup(str(address), words) if address else words
    if video := texts.get(f"{texts.get('video_type', 'youtube')}_url"):
        yield embedded(video, tell)
