"""An entry in a few words, for those who do not see its page."""

import textwrap

from storewright.content.fields.markup import words_of
from storewright.content.fields.typed import is_rich_text
from storewright.core.render.values import member, text_of
from storewright.jsontext import Json

_LENGTH = 300


def summary_of(public: Json) -> str:
    """Takes only the entry's public values."""
    written = (public.get("summary"), member(public.get("seo"), "description"), public.get("description"))
    for value in (*written, *filter(is_rich_text, public.values())):
        text = words_of(text_of(member(value, "value"))) if is_rich_text(value) else text_of(value)
        if text.strip():
            return (
                textwrap.shorten(text[: 2 * _LENGTH], _LENGTH, placeholder="…").lstrip("…") or text[:_LENGTH]
            )
    return ""
