"""Turns the frames, players and lazy pictures of other systems into what rich text keeps."""

import html
import re
from collections.abc import Callable

from storewright.content.templates.embeds import embed_markup, embed_of

# Takes the kind of thing that a text has lost, and the thing itself.
Tell = Callable[[str, str], None]

_ATTRIBUTE = re.compile(r"""([^\s/="']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
_ATTRIBUTES = r"""((?:"[^"]{0,20000}+"|'[^'<>]*+'|[^<>"])*+)"""
_ADDRESS = r"https?://[^\s<>\"\[\]]++"
_FRAME = re.compile(r"<(iframe|embed)\b([^<>]*+)>(?:[^<]*+</\1\s*>)?", re.IGNORECASE)
_OBJECT = re.compile(r"<object\b([^<>]*+)>((?:(?!</?object\b).)*+)</object\s*>", re.IGNORECASE | re.DOTALL)
_BLOCK_EMBED = re.compile(rf'<div class="wp-block-embed__wrapper">\s*+({_ADDRESS})\s*+</div>')
_ALONE = re.compile(rf"^[ \t]*+({_ADDRESS})[ \t]*+$|<p>\s*+({_ADDRESS})\s*+</p>", re.MULTILINE)
_DIV = re.compile(rf"<div\b(?=[^<>]*?\bsqs-(?:video-wrapper|audio-embed)|\s++data-html){_ATTRIBUTES}>")
_IMAGE = re.compile(r"<img\b([^<>]*+)>", re.IGNORECASE)
_NOSCRIPT = re.compile(r"<noscript>\s*+(<img\b[^<>]*+>)\s*+</noscript>", re.IGNORECASE)
_PLAYER = re.compile(r"<(audio|video)\b(?![^<>]*\bcontrols)", re.IGNORECASE)


def attributes_of(written: str) -> dict[str, str]:
    return {name.lower(): html.unescape("".join(forms)) for name, *forms in _ATTRIBUTE.findall(written)}


def image_markup(address: str, alt: str = "") -> str:
    return f'<img src="{html.escape(address)}" alt="{html.escape(alt)}">'


def link_markup(address: str, words: str = "") -> str:
    return f'<a href="{html.escape(address)}">{html.escape(words or address)}</a>'


def embedded(address: str, tell: Tell, title: str = "") -> str:
    """An embed where the site can play or show the address, and otherwise a link to it."""
    address = address.strip()
    if embed := embed_of(address):
        return embed_markup(embed.address, title)
    if not re.match(r"https?://|/", address, re.IGNORECASE):
        tell("Embeds with no address", address or title)
        return ""
    address = f"https:{address}" if address.startswith("//") else address
    tell("Embeds that are now links", address)
    return f"<p>{link_markup(address, title)}</p>"


def with_addresses_embedded(source: str, tell: Tell) -> str:
    """WordPress embeds an address that is alone on its line."""
    source = _BLOCK_EMBED.sub(lambda found: embedded(html.unescape(found[1]), tell), source)
    return _ALONE.sub(lambda found: embedded(html.unescape(found[1] or found[2]), tell), source)


def with_frames_embedded(source: str, tell: Tell) -> str:
    def frame(found: re.Match[str]) -> str:
        given = attributes_of(found[2])
        return embedded(given.get("data-src") or given.get("src", ""), tell, given.get("title", ""))

    def plug_in(found: re.Match[str]) -> str:
        if address := attributes_of(found[1]).get("data"):
            return embedded(address, tell)
        return found[2] if _FRAME.search(found[2]) else found[0]

    def squarespace_player(found: re.Match[str]) -> str:
        given = attributes_of(found[1])
        if address := given.get("data-url"):
            return f"<div>{embedded(address, tell, given.get('data-title', ''))}"
        return f"<div>{given.get('data-html', '')}"

    source = _OBJECT.sub(plug_in, _DIV.sub(squarespace_player, source))
    # The script that played these is gone.
    return _PLAYER.sub(r"<\1 controls", _FRAME.sub(frame, source))


def with_pictures_loaded(source: str) -> str:
    """Gives each picture the address that a script would have, and drops its twin for `<noscript>`."""
    lazy: set[str] = set()

    def loaded(found: re.Match[str]) -> str:
        given = attributes_of(found[1])
        address = given.get("data-src") or given.get("data-lazy-src") or given.get("data-image", "")
        if "/" not in address:
            return found[0]
        lazy.add(address)
        return image_markup(address, given.get("alt", ""))

    source = _IMAGE.sub(loaded, source)
    return _NOSCRIPT.sub(lambda found: "" if attributes_of(found[1]).get("src") in lazy else found[1], source)
