"""A Ghost post's HTML. An export has it, but a file for Ghost's importer may have only an editor's form."""

from html import escape
from typing import Any

from markdown_it import MarkdownIt

from storewright.content.importing.blogs.audiences import MEMBERS_CARDS, without_members_cards
from storewright.content.importing.blogs.builders import decoded
from storewright.content.importing.blogs.embeds import Tell, embedded, image_markup, link_markup
from storewright.jsontext import Json

# Lexical keeps a text's formats as bits.
_FORMATS = {1: "strong", 2: "em", 4: "s", 8: "u", 16: "code", 32: "sub", 64: "sup", 128: "mark"}
_LEXICAL_TAGS = {"paragraph": "p", "listitem": "li", "quote": "blockquote", "extended-quote": "blockquote"}
# The kinds of Mobiledoc's sections.
_TEXT, _IMAGE, _LIST = 1, 2, 3


def source_of(post: Json, tell: Tell) -> str:
    if isinstance(post.get("html"), str):
        return without_members_cards(post["html"], tell)
    try:
        if post.get("lexical"):
            return _lexical(decoded(post["lexical"])["root"], tell)
        if post.get("mobiledoc"):
            return _mobiledoc(decoded(post["mobiledoc"]), tell)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
        tell("Texts in an editor's form that cannot be read", "")
    return _markdown(str(post.get("markdown") or post.get("plaintext") or ""))


def _markdown(source: str) -> str:
    return str(MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).render(source))


def _card(name: str, card: Json, tell: Tell) -> str:
    seen = card.get("visibility") or {}
    if seen.get("showOnWeb") is False or (seen.get("web") or {}).get("nonMember") is False:
        tell(MEMBERS_CARDS, str(card.get("html") or name))
        return ""
    if name in ("hr", "horizontalrule"):
        return "<hr>"
    if name in ("markdown", "card-markdown"):
        return _markdown(card["markdown"])
    if name == "html":
        return str(card["html"])
    if name in ("code", "codeblock"):
        return f"<pre><code>{escape(card['code'])}</code></pre>"
    if name in ("image", "gallery"):
        images = "".join(
            image_markup(each["src"], each.get("alt") or "") for each in card.get("images", [card])
        )
        caption = f"<figcaption>{card['caption']}</figcaption>" if card.get("caption") else ""
        return f"<figure>{images}{caption}</figure>"
    if name in ("embed", "video", "audio"):
        return embedded(card.get("url") or card.get("src") or "", tell)
    if name == "bookmark":
        return f"<p>{link_markup(card['url'])}</p>"
    tell(f'Cards of the kind "{name[:40]}"', str(card))
    return ""


def _lexical(node: Json, tell: Tell) -> str:
    kind = node["type"]
    if "text" in node and "children" not in node:
        text = escape(node["text"])
        for bit, tag in _FORMATS.items():
            if node.get("format", 0) & bit:
                text = f"<{tag}>{text}</{tag}>"
        return text
    if kind == "linebreak":
        return "<br>"
    if "children" not in node:
        return _card(kind, node, tell)
    inner = "".join(_lexical(child, tell) for child in node["children"])
    if kind == "link":
        return f'<a href="{escape(node["url"])}">{inner}</a>'
    name = node.get("tag") or _LEXICAL_TAGS.get(kind)
    return f"<{name}>{inner}</{name}>" if name else inner


def _mobiledoc(document: Json, tell: Tell) -> str:
    parts = []
    for kind, first, *rest in document["sections"]:
        if kind == _TEXT:
            parts.append(f"<{first}>{_markers(rest[0], document)}</{first}>")
        elif kind == _IMAGE:
            parts.append(image_markup(first))
        elif kind == _LIST:
            rows = "".join(f"<li>{_markers(row, document)}</li>" for row in rest[0])
            parts.append(f"<{first}>{rows}</{first}>")
        else:
            name, card = document["cards"][first]
            parts.append(_card(name, card, tell))
    return "".join(parts)


def _markers(markers: list[Any], document: Json) -> str:
    parts = []
    opened = []
    for is_atom, opens, closes, value in markers:
        for index in opens:
            tag, *rest = document["markups"][index]
            given = dict(zip(rest[0][::2], rest[0][1::2], strict=True)) if rest else {}
            parts.append(f'<a href="{escape(given["href"])}">' if "href" in given else f"<{tag}>")
            opened.append(tag)
        # Ghost's only atom is a line break.
        parts.append("<br>" if is_atom else escape(value))
        parts += [f"</{opened.pop()}>" for _ in range(closes)]
    return "".join(parts)
