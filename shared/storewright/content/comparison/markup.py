"""Rich text's tags and white space, in words."""

import re
from html import unescape

TAG = r"<[A-Za-z/!][^<>]{0,2000}>"
_NAME = re.compile(r"</?([A-Za-z][\w-]*)")
_ATTRIBUTE = re.compile(r"""\s([\w:-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?""")
_BLOCKS = {
    "p": "paragraph",
    **{f"h{level}": f"heading {level}" for level in range(1, 7)},
    "ul": "list",
    "ol": "numbered list",
    "li": "list item",
    "blockquote": "quotation",
    "br": "line break",
    "hr": "dividing line",
    "div": "block",
    "section": "section",
    "figure": "figure",
    "figcaption": "caption",
    "pre": "code block",
    "table": "table",
    "tr": "table row",
    "td": "table cell",
    "th": "table heading",
}
_INLINE = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("s", "del", "strike"), "struck through"),
    "u": "underlined",
    "a": "link",
    "img": "picture",
    "span": "styled text",
    "sub": "subscript",
    "sup": "superscript",
    "iframe": "embedded page",
}
_SPACES = {" ": "space", "\n": "new line", "\t": "tab", "\r": "return", "\xa0": "no-break space"}


def _name_of(tag: str) -> str:
    found = _NAME.match(tag)
    return found[1].lower() if found else ""


def breaks_line(tag: str) -> bool:
    name = _name_of(tag)
    return name in _BLOCKS and (tag.startswith("</") or name in ("br", "hr"))


def tag_in_words(tag: str) -> str:
    """Such as "link to /sale", or "end of bold". Every attribute is named, since any may be what differs."""
    name = _name_of(tag)
    if not name:
        return tag
    words = _BLOCKS.get(name) or _INLINE.get(name) or name
    if tag.startswith("</"):
        return f"end of {words}"
    for attribute, quoted in _ATTRIBUTE.findall(tag):
        value = unescape(quoted.strip("\"'"))
        if attribute == "href":
            words += f" to {value}"
        elif attribute == "src":
            words += f" {value}"
        elif attribute == "alt":
            words += f", described as “{value}”"
        else:
            words += f", {attribute} {value}".rstrip()
    return words


def spaces_in_words(text: str) -> str:
    names = {character: _SPACES.get(character, f"U+{ord(character):04X}") for character in text}
    counts = ((text.count(character), name) for character, name in names.items())
    return ", ".join(name if count == 1 else f"{count} {name}s" for count, name in counts)
