"""Tells, in linear time, whether HTML would cost a parser far more than its size.

A browser's parser, and so the sanitiser's, searches the open elements at each tag, compares each attribute
with those before it, and copies each unclosed formatting element into every later block. That way 22 KB can
become two million elements. The estimate errs high: an end tag counts only where it surely closes something.
"""

import re
from collections import defaultdict

# Each is about a quarter of a second, or 100 MB.
_MAX_COMPARISONS = 30_000_000
_MAX_COPIED_BYTES = 100_000_000
_ELEMENT_BYTES = 300
_ATTRIBUTE_BYTES = 50
# A text with no more tags and characters than these cannot come near either limit.
_FEW_TAGS = 200
_FEW_CHARACTERS = 8000

_FORMATTING = re.compile(
    r"<(a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])", re.IGNORECASE
)
_TOKEN = re.compile(
    r"""<(/?)([a-z][^\s/>]*+)((?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+)>?|<!--.*?(?:-->|\Z)|<[!?/][^>]*+>?""",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_VOID = re.compile(r"br|img|hr|meta|embed")
# Inside these, the end tag of a formatting element that began outside is ignored, or is only text.
_SHIELDING = re.compile(
    r"table|object|applet|marquee|select|template|svg|math|"
    r"script|style|textarea|title|xmp|iframe|noembed|noframes|noscript"
)


def is_tangled(source: str) -> bool:
    if len(source) <= _FEW_CHARACTERS and source.count("<") <= _FEW_TAGS:
        return False
    cost = _Cost()
    for token in _TOKEN.finditer(source):
        cost.add(token)
        if cost.comparisons > _MAX_COMPARISONS or cost.copied_bytes > _MAX_COPIED_BYTES:
            return True
    return False


class _Cost:
    def __init__(self) -> None:
        self.comparisons = 0
        self.copied_bytes = 0
        self._open: list[str] = []
        self._formatting_bytes = 0
        # By name, the size of each open formatting element that an end tag would surely close.
        self._closable: dict[str, list[int]] = defaultdict(list)

    def add(self, token: re.Match[str]) -> None:
        name = (token[2] or "").lower()
        attributes = len(_ATTRIBUTE.findall(token[3])) if token[3] else 0
        tags = token[0].count("<")
        self.comparisons += tags * len(self._open) + attributes**2 // 8
        self.copied_bytes += tags * self._formatting_bytes
        size = _ELEMENT_BYTES + _ATTRIBUTE_BYTES * attributes + len(token[0])
        if token[1]:
            self._close(name)
        elif name and not _VOID.fullmatch(name):
            self._begin(name, size if _FORMATTING.match(token[0]) else 0)
        if tags > 1:
            # A parser may leave a comment or a quoted value earlier, and take what is inside for tags.
            self._open += [""] * (tags - 1)
            self._formatting_bytes += _ELEMENT_BYTES * len(_FORMATTING.findall(token[0], 1))

    def _begin(self, name: str, formatting_bytes: int) -> None:
        # A link, a paragraph, an item or a cell ends the one before it.
        if name in ("a", "p", "li", "td", "th"):
            self._close(name)
        self._open.append(name)
        if formatting_bytes:
            self._closable[name].append(formatting_bytes)
            self._formatting_bytes += formatting_bytes
        elif _SHIELDING.fullmatch(name):
            self._closable.clear()

    def _close(self, name: str) -> None:
        if self._open and self._open[-1] == name:
            self._open.pop()
        if sizes := self._closable.get(name):
            self._formatting_bytes -= sizes.pop()
