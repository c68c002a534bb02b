"""What the site will leave out of rich text, so that whoever writes it can be told.

The tags are judged one by one, by the sanitiser's own lists: building the tree of deeply nested HTML takes
quadratic time, which a write must not.
"""

import html
import re
from collections.abc import Iterator

from storewright.content.fields.typed import is_rich_text, typed_values
from storewright.content.templates.anchors import is_kept
from storewright.content.templates.embeds import with_frames_as_embeds
from storewright.content.templates.sanitize import (
    RICH_TEXT_ATTRIBUTES,
    RICH_TEXT_TAGS,
    is_allowed_url,
    is_icon,
)
from storewright.content.templates.tangles import is_tangled
from storewright.jsontext import Json

_TAG = re.compile(r"""<([a-zA-Z][^\s/<>]*+)((?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)>""")
_ATTRIBUTE = re.compile(r"""([^\s/="']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
# They only wrap a document, so nothing is lost with them.
_WRAPPERS = ("html", "head", "body", "meta")
_NAMED = 8


def left_out_of(source: str) -> list[str]:
    """Each kind of thing that the page will not have, in order of first appearance."""
    if is_tangled(source):
        return ["any of its tags (too many are left open, or have too many attributes)"]
    tags = dict.fromkeys(_TAG.findall(with_frames_as_embeds(source)))
    return list(dict.fromkeys(loss for tag, attributes in tags for loss in _losses(tag.lower(), attributes)))


def _losses(tag: str, attributes: str) -> Iterator[str]:
    if tag not in RICH_TEXT_TAGS:
        if tag not in _WRAPPERS:
            yield f"<{tag[:40]}>"
        return
    for written, *forms in dict.fromkeys(_ATTRIBUTE.findall(attributes)):
        name = written.lower()
        value = html.unescape("".join(forms))
        if name not in RICH_TEXT_ATTRIBUTES["*"] and name not in RICH_TEXT_ATTRIBUTES.get(tag, ()):
            yield f"the attribute {name[:40]}"
        elif name in ("href", "src", "poster") and not is_allowed_url(value):
            yield f"{value.partition(':')[0].strip().lower()[:20]}: addresses"
        elif value and not is_kept(name, value):
            yield f'{name}="{value[:40]}"'
        elif name == "rel" and "opener" in value.lower().split():
            yield 'rel="opener"'


def named(losses: list[str], most: int = _NAMED) -> str:
    more = f" and {len(losses) - most} more" if len(losses) > most else ""
    return ", ".join(losses[:most]) + more


def rich_text_warnings(before: Json | None, after: Json) -> list[str]:
    """One for each rich text that this write changes, and that the page will not show whole."""
    unchanged = set(_rich_texts(before or {}).values())
    lossy = [
        (key, losses)
        for key, source in _rich_texts(after).items()
        if source not in unchanged and not is_icon(source) and (losses := left_out_of(source))
    ]
    warnings = [
        f'"{key}" is saved whole, but is shown without {named(lost)}.' for key, lost in lossy[:_NAMED]
    ]
    if lossy:
        warnings.append("Styles, scripts, forms and other frames belong in an element or a template.")
    return warnings


def _rich_texts(values: Json) -> dict[str, str]:
    return {
        key: value["value"]
        for key, value, _ in typed_values(values, [], {})
        if is_rich_text(value) and isinstance(value.get("value"), str)
    }
