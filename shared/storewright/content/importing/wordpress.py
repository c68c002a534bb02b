"""WordPress's export XML: posts, pages, categories and media."""

import re
from collections import Counter
from html import escape, unescape
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from storewright.content.fields.markup import words_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.plan import Collection, Item, Plan, present
from storewright.content.importing.texts import id_from, rich_text
from storewright.content.routing.records import Category
from storewright.content.templates.embeds import embed_markup, embed_of
from storewright.errors import ApiError
from storewright.jsontext import Json

_SHARED: list[FieldDeclaration] = [
    {"key": "title", "kind": "text"},
    {"key": "body", "kind": "html"},
    {"key": "image", "kind": "image", "general": True},
    {"key": "imageAlt", "kind": "text"},
]
_PAGE: list[FieldDeclaration] = [*_SHARED, {"key": "parent", "kind": "text"}]
_POST: list[FieldDeclaration] = [
    *_SHARED,
    {"key": "date", "kind": "date", "general": True},
    {"key": "summary", "kind": "textarea"},
    {"key": "categories", "kind": "list", "of": {"kind": "text"}},
    {"key": "tags", "kind": "list", "of": {"kind": "text"}},
]
# Each page's address names all of them, so a chain of pages would cost its length squared.
_MAX_ANCESTORS = 30
_STATUSES = {"publish": "published", "future": "scheduled"}
_CAPTION = re.compile(
    r"\[caption\b[^\]]*\]\s*((?:<a\b[^>]*>)?\s*<img\b[^>]*>\s*(?:</a>)?)(.{0,5000}?)\[/caption\]", re.S
)
_PLAYER = re.compile(
    r"\[(audio|video|embed|youtube|vimeo)\b([^\[\]]{0,4000})\](?:([^\[\]<]{0,4000})\[/\1\])?"
)
_GALLERY = re.compile(r"\[gallery\b([^\]]*)\]")


def _player(shortcode: re.Match[str]) -> str:
    """A shortcode as an embed, if the site can play what it names."""
    addresses = re.findall(r"""https?://[^\s"']+""", unescape(f"{shortcode[3] or ''} {shortcode[2]}"))
    embed = next(filter(None, map(embed_of, addresses)), None)
    return embed_markup(embed.address) if embed else shortcode[0]


def _text(node: Element, tag: str) -> str:
    return next(((child.text or "").strip() for child in node if child.tag == tag), "")


def _meta(node: Element, key: str) -> str:
    rows = (child for child in node if child.tag == "wp:postmeta" and _text(child, "wp:meta_key") == key)
    return next((_text(row, "wp:meta_value") for row in rows), "")


def _time(node: Element) -> str:
    """When an item is published; empty if it has no time, which WordPress writes as zeros."""
    for tag in ("wp:post_date_gmt", "wp:post_date"):
        time = _text(node, tag)
        if time and not time.startswith("0"):
            return time
    return ""


def _parsed(content: bytes) -> Element:
    """The export's channel, in which each element has its line as an attribute."""

    def refuse(*_: object) -> None:
        raise ApiError("invalid", "This XML declares entities, which a WordPress export never does.")

    builder = TreeBuilder()
    parser = expat.ParserCreate()
    start = content.lstrip()
    above = content[: len(content) - len(start)].count(b"\n")
    parser.StartElementHandler = lambda tag, given: builder.start(
        tag, given | {"line": str(above + parser.CurrentLineNumber)}
    )
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse
    try:
        parser.Parse(start, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise ApiError("invalid", f"This XML is damaged or cut short: {error}. Export it again.") from None
    channel = builder.close().find("channel")
    if channel is None or not _text(channel, "wp:wxr_version"):
        raise ApiError("invalid", "This XML is not a WordPress export. Make one under Tools, Export.")
    return channel


def read_wordpress(content: bytes, collection: str) -> Plan:
    return _Export(_parsed(content), collection).plan


class _Export:
    def __init__(self, channel: Element, collection: str) -> None:
        self.plan = Plan("wordpress")
        self._collection = collection
        nodes = channel.findall("item")
        self._by_id = {_text(node, "wp:post_id"): node for node in nodes}
        self._attached: dict[str, list[str]] = {}
        self._categories: dict[str, str] = {}
        self._ids: Counter[tuple[str, str]] = Counter()
        kinds = [(_text(node, "wp:post_type"), node) for node in nodes]
        for node in (node for kind, node in kinds if kind == "attachment"):
            self.plan.media.append((int(node.attrib["line"]), _text(node, "wp:attachment_url")))
            self._attached.setdefault(_text(node, "wp:post_parent"), []).append(_text(node, "wp:post_id"))
        for kind, node in kinds:
            if kind in ("attachment", "nav_menu_item"):
                continue
            line = int(node.attrib["line"])
            if kind not in ("post", "page"):
                self.plan.skip(line, f'It is a "{kind[:40]}", not a post or page.')
            elif _text(node, "wp:status") == "trash":
                self.plan.skip(line, "It is in the trash.")
            else:
                self.plan.items.append(self._item(node, kind))
        if menus := sum(1 for kind, _ in kinds if kind == "nav_menu_item"):
            self.plan.notes.append(f"{menus} menu items are left out. Ask the agent to build the menu.")
        categories: list[Category] = [{"key": key, "label": label} for key, label in self._categories.items()]
        self.plan.collections = [
            Collection(collection, _POST, collection, "articles", categories),
            Collection("pages", _PAGE),
        ]
        self.plan.counts = {"attachments": len(self.plan.media), "categories": len(categories)}

    def _name(self, node: Element) -> str:
        slug = id_from(unquote(_text(node, "wp:post_name"))) or id_from(words_of(_text(node, "title")))
        return slug or f"post-{id_from(_text(node, 'wp:post_id'))}"

    def _ancestry(self, node: Element) -> list[str]:
        line = [node]
        while len(line) <= _MAX_ANCESTORS:
            parent = self._by_id.get(_text(line[0], "wp:post_parent"))
            if parent is None or parent in line:
                break
            line.insert(0, parent)
        return [self._name(each) for each in line]

    def _image(self, post_id: str) -> Json | None:
        if (node := self._by_id.get(post_id)) is None or not (url := _text(node, "wp:attachment_url")):
            return None
        return {"src": url, "alt": words_of(_meta(node, "_wp_attachment_image_alt") or _text(node, "title"))}

    def _body(self, node: Element) -> Json | None:
        def gallery(found: re.Match[str]) -> str:
            named = re.search(r"""ids=["']?([\d, ]+)""", found[1])
            ids = re.findall(r"\d+", named[1]) if named else self._attached.get(_text(node, "wp:post_id"), [])
            images = filter(None, map(self._image, ids))
            return "<figure>{}</figure>".format(
                "".join(f'<img src="{escape(i["src"])}" alt="{escape(i["alt"])}">' for i in images)
            )

        source = _CAPTION.sub(
            r"<figure>\1<figcaption>\2</figcaption></figure>", _text(node, "content:encoded")
        )
        source = _PLAYER.sub(_player, source)
        return rich_text(_GALLERY.sub(gallery, source), self.plan, int(node.attrib["line"]))

    def _item(self, node: Element, kind: str) -> Item:
        is_page = kind == "page"
        names = self._ancestry(node) if is_page else [self._name(node)]
        values = self._shared_values(node)
        if is_page:
            values["slug"] = "/".join(names)
            values["parent"] = "/".join(names[:-1])
        else:
            values |= self._post_values(node)
        collection = "pages" if is_page else self._collection
        name = id_from("-".join(names))
        self._ids[collection, name] += 1
        if (uses := self._ids[collection, name]) > 1:
            name += f"-{uses}"
        post_id = _text(node, "wp:post_id")
        link = urlsplit(_text(node, "link"))
        old_addresses = [f"/?page_id={post_id}" if is_page else f"/?p={post_id}"]
        if link.path.strip("/") and not link.query:
            old_addresses.append(link.path)
        origin = f"wordpress:{link.netloc}:{post_id}"
        return Item(int(node.attrib["line"]), collection, name, present(values), origin, old_addresses)

    def _shared_values(self, node: Element) -> Json:
        """The values that both a post and a page have."""
        status = _STATUSES.get(_text(node, "wp:status"), "draft")
        if _text(node, "wp:post_password"):
            status = "draft"
        values: Json = {
            "title": words_of(_text(node, "title")) or "Untitled",
            "status": status,
            "body": self._body(node),
        }
        if image := self._image(_meta(node, "_thumbnail_id")):
            values["image"] = image
            values["imageAlt"] = image["alt"]
        if status == "scheduled":
            values["publishAt"] = f"{_time(node).replace(' ', 'T')}+00:00"
        return values

    def _post_values(self, node: Element) -> Json:
        """The values that only a post has. Its categories are noted for the collection."""
        categories = {}
        tags = []
        for term in node.findall("category"):
            label = words_of(term.text or "")
            if term.get("domain") == "post_tag":
                tags.append(label)
            elif term.get("domain") == "category" and (key := id_from(unquote(term.get("nicename", "")))):
                categories[key] = label
        self._categories |= categories
        return {
            "date": _text(node, "wp:post_date")[:10] if _time(node) else None,
            "summary": words_of(_text(node, "excerpt:encoded")),
            "categories": list(categories),
            "tags": tags,
            "seo": present({"category": next(iter(categories), None)}),
        }
