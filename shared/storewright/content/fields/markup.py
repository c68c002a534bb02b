"""Tells HTML from text that only has angle brackets. A plain string is shown as typed, tags and all."""

import html
import re
from collections.abc import Iterable

from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import ValueDeclaration
from storewright.content.fields.typed import Typed

_NAMES = (
    "a|abbr|article|aside|audio|b|blockquote|body|br|button|center|code|del|div|em|embed|figure|font|footer|"
    "form|h[1-6]|head|header|hr|html|i|iframe|img|input|ins|li|link|main|mark|meta|nav|ol|p|picture|pre|s|"
    "script|section|small|source|span|strong|style|sub|sup|svg|table|tbody|td|th|thead|tr|u|ul|video"
)
_ATTRIBUTE = r"\s+[a-z][\w:-]*"
_ATTRIBUTES = rf"""(?:{_ATTRIBUTE}=[^<>=]|(?:{_ATTRIBUTE}){{1,9}}=["'])[^<>]*"""
# Any closing tag, or a known opening one that is bare or gives an attribute a value: "a<b and c>d" is text.
# It is compiled on first use, which takes milliseconds.
_TAG = rf"(?i)</[a-z][a-z0-9-]{{0,40}}>|<(?:{_NAMES})(?:\s*/?|{_ATTRIBUTES})>"
_ANY_TAG = re.compile(r"<[a-zA-Z/!][^<>]*>")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|s|em|strong|span|code|sub|sup|mark)\b[^<>]*>", re.IGNORECASE)
_FORM_PATTERN = re.compile(r"(^|\.)fields\.\d+\.pattern$")


def markup_problems(values: Iterable[Typed]) -> dict[str, str]:
    """Each plain string that carries a tag, by its dotted key."""
    return {
        key: f'"{key}" is plain text, so visitors would see its {tag[0][:40]} as typed. Remove the tags, '
        'or declare the kind html and write {"type": "html", "value": "<p>…</p>"}'
        for key, value, field in values
        if isinstance(value, str) and (tag := re.search(_TAG, value)) and not _may_hold_tags(key, field)
    }


def has_tag(text: str) -> bool:
    return bool(re.search(_TAG, text))


def _may_hold_tags(key: str, field: ValueDeclaration | None) -> bool:
    if field and (kind_of(field).is_markup or field.get("literal")):
        return True
    return bool(_FORM_PATTERN.search(key))


def words_of(source: str) -> str:
    """The text of a piece of HTML, on one line. It is not safe to put in a page."""
    return " ".join(html.unescape(_ANY_TAG.sub(" ", _INLINE_TAG.sub("", source))).split())
