"""WordPress's shortcodes. Its own become HTML; of a plugin's, the words and pictures stay."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from storewright.content.importing.blogs.embeds import (
    Tell,
    attributes_of,
    embedded,
    image_markup,
    link_markup,
)
from storewright.content.templates.embeds import embed_of
from storewright.jsontext import Json

_CODE = re.compile(r"(\[?)\[(/?)([a-zA-Z][\w-]*+)((?:[\s=/][^\[\]]*+)?)\](\]?)")
_LISTING = re.compile(r"\[(code|sourcecode)\b[^\[\]]*+\]((?:(?!\[/?\1\b).)*+)\[/\1\]", re.DOTALL)
_PICTURE = re.compile(r"\s*+((?:<a\b[^<>]*+>)?\s*+<img\b[^<>]*+>\s*+(?:</a>)?)(.*)", re.DOTALL)
_PLAYERS = frozenset(
    {"embed", "audio", "video", "youtube", "vimeo", "soundcloud", "spotify", "googlemaps", "iframe", "tweet"}
    | {"instagram", "gist", "wpvideo", "videopress", "vc_video", "et_pb_video", "et_pb_audio"}
)
_OWN = _PLAYERS | {"caption", "wp_caption", "gallery", "playlist"}
_BY_ID = {
    "youtube": "https://youtu.be/",
    "vimeo": "https://vimeo.com/",
    "wpvideo": "https://videopress.com/v/",
    "videopress": "https://videopress.com/v/",
}
# The attributes in which page builders keep what a visitor reads.
_HEADINGS = ("title", "heading", "subhead", "h2", "h4")
_MAX_DEPTH = 30


@dataclass
class _Open:
    name: str
    written: str
    content: list[str] = field(default_factory=list)


@dataclass
class Shortcodes:
    """Those of one text."""

    tell: Tell
    # The `src` and `alt` of the attachment with an id.
    attachment: Callable[[str], Json | None]
    # The ids of the post's own attachments.
    attached: list[str]

    def expanded(self, source: str) -> str:
        """Words in brackets, such as "[sic]", stay."""
        codes = list(_CODE.finditer(source))
        enclosing = _enclosing(codes)
        closed = {found[3] for found in codes if found[2]}
        opened = [_Open("", "")]
        end = 0
        for found in codes:
            before, slash, name, written, after = found.groups()
            if not (name in _OWN or name in closed or _is_plugins(name, written)):
                continue
            opened[-1].content.append(source[end : found.start()])
            end = found.end()
            if before and after:
                # Doubled brackets show a shortcode as text.
                opened[-1].content.append(found[0][1:-1])
                continue
            opened[-1].content.append(before)
            if slash and opened[-1].name == name:
                code = opened.pop()
                opened[-1].content.append(self._markup(name, code.written, "".join(code.content)))
            elif found.start() in enclosing and len(opened) < _MAX_DEPTH:
                opened.append(_Open(name, written))
            elif not slash:
                opened[-1].content.append(self._markup(name, written, ""))
            opened[-1].content.append(after)
        return "".join(piece for code in opened for piece in code.content) + source[end:]

    def _markup(self, name: str, written: str, content: str) -> str:
        given = attributes_of(re.sub("[“”″]|&quot;", '"', written))
        if name in ("caption", "wp_caption"):
            picture = _PICTURE.match(content)
            shown, words = picture.groups() if picture else (content, "")
            caption = words.strip() or given.get("caption", "")
            return f"<figure>{shown}<figcaption>{caption}</figcaption></figure>"
        if name in ("gallery", "playlist"):
            ids = given.get("ids") or given.get("include")
            files = self._files(re.findall(r"\d+", ids) if ids else self.attached)
            if name == "playlist":
                return "".join(embedded(file["src"], self.tell) for file in files if embed_of(file["src"]))
            return self._figure([file for file in files if not embed_of(file["src"])])
        if name in _PLAYERS:
            if address := _address(name, given, f"{written} {content}"):
                return embedded(address, self.tell)
            self.tell("Shortcodes of players with no address, which stay as text", f"[{name}{written}]")
            return f"[{name}{written}]{content}"
        self.tell(f"Shortcodes [{name[:40]}], but for their words and pictures", f"[{name}{written}]")
        return self._plugins(given, content)

    def _plugins(self, given: dict[str, str], content: str) -> str:
        parts = [f"<h3>{html.escape(given[key])}</h3>" for key in _HEADINGS if given.get(key)]
        if words := given.get("text"):
            parts.append(html.escape(words))
        pictures = (
            given.get("src") or given.get("image") or given.get("images") or given.get("gallery_ids", "")
        )
        if re.fullmatch(r"[\d, ]+", pictures):
            parts.append(self._figure(self._files(re.findall(r"\d+", pictures))))
        elif re.search(r"\.(?:jpe?g|png|gif|webp|avif)(?:\?|$)", pictures, re.IGNORECASE):
            parts.append(image_markup(pictures, given.get("alt", "")))
        address = given.get("button_url") or given.get("url") or given.get("href") or given.get("link", "")
        if re.match(r"https?://|/|mailto:|tel:", address):
            if content.strip() and "<" not in content and "button_text" not in given:
                return "\n\n".join([*parts, link_markup(address, html.unescape(content.strip()))])
            return "\n\n".join([*parts, content, link_markup(address, given.get("button_text", ""))])
        # One with no attributes of note, such as a drop cap, may be inside a sentence.
        is_block = bool(parts) or "<" in content or "\n" in content
        return "\n\n".join(["", *parts, content, ""]) if is_block else content

    def _files(self, ids: list[str]) -> list[Json]:
        found = {each: self.attachment(each) for each in ids}
        if missing := [each for each, file in found.items() if file is None]:
            self.tell("Attachments that the file lacks", ", ".join(missing))
        return [file for file in found.values() if file]

    def _figure(self, pictures: list[Json]) -> str:
        images = "".join(image_markup(each["src"], each["alt"]) for each in pictures)
        return f"<figure>{images}</figure>" if images else ""


def with_listings(source: str) -> str:
    """The shortcodes of source code, whose content is text."""
    return _LISTING.sub(
        lambda found: f"<pre><code>{html.escape(html.unescape(found[2]).strip())}</code></pre>", source
    )


def _enclosing(codes: list[re.Match[str]]) -> set[int]:
    """Where each shortcode starts that has a closing tag."""
    waiting: dict[str, list[int]] = {}
    starts = set()
    for found in codes:
        same = waiting.setdefault(found[3], [])
        if not found[2]:
            same.append(found.start())
        elif same:
            starts.add(same.pop())
    return starts


def _is_plugins(name: str, written: str) -> bool:
    return name.islower() and (bool(re.match(r"\s++[\w-]++=\S", written)) or ("_" in name and not written))


def _address(name: str, given: dict[str, str], written: str) -> str:
    for key in ("src", "url", "link", "mp4", "mp3"):
        if given.get(key):
            return given[key]
    if found := re.search(r"""https?://[^\s"'<>|,]++""", written):
        return html.unescape(found[0])
    bare = [word for word in written.strip("= ").split() if "=" not in word]
    named = given.get("id") or (bare[0] if len(bare) == 1 else "")
    return _BY_ID[name] + named if named and name in _BY_ID else ""
