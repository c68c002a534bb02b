"""Makes a model's HTML fit to insert: without scripts, with its styles apart and its loops as listings."""

import re
from dataclasses import dataclass, field
from html import escape, unescape

from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.content.templates.handlebars.parser import parse
from storewright.content.templates.nodes.parsing import Element, Parsed
from storewright.errors import ApiError

_SCRIPT_URL = re.compile(r"(javascript|vbscript):|data:text/html", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(?<!\{)\{currentEntry\.([\w.]+)\}(?!\})")
_OWN_NAMES = {"permalink": "@url", "url": "@url", "id": "@id"}
_OUTLET = re.compile(r"<instatic-outlet\b[^<>]*>(\s*</instatic-outlet>)?", re.IGNORECASE)


@dataclass
class Intake:
    html: str
    css: str = ""
    warnings: list[str] = field(default_factory=list)


def runs_code(name: str, value: str) -> bool:
    """Whether this attribute would run a script."""
    bare = re.sub(r"[\x00-\x20]", "", value)
    return name.lower().startswith("on") or name.lower() == "srcdoc" or bool(_SCRIPT_URL.match(bare))


def as_source(text: str) -> str:
    """Text that stays text, in an element or an attribute, and in a template too."""
    return escape(text).replace("{", "&#123;")


def taken_in(html: str, *, is_template: bool) -> Intake:
    if is_template:
        html = _PLACEHOLDER.sub(lambda found: "{{" + _OWN_NAMES.get(found[1], found[1]) + "}}", html)
        html = _OUTLET.sub("{{@content}}", html)
    parsed = Parsed(html, is_template=is_template)
    if parsed.faults:
        raise ApiError("invalid", f"The HTML is not whole: {'; '.join(parsed.faults[:5])}.")
    cuts: list[tuple[int, int, str]] = []
    css = ""
    warnings = []
    for element in parsed.elements:
        if element.tag == "script":
            cuts.append((element.start, element.end, ""))
            warnings.append("A script was dropped: use site_write_code_asset.")
        elif element.tag == "style":
            cuts.append((element.start, element.end, ""))
            css += html[element.inner_start : element.inner_end]
        elif element.tag == "instatic-loop" and is_template:
            cuts.append((element.start, element.inner_start, _listing(parsed, element)))
            cuts.append((element.inner_end, element.end, "{{/list}}"))
        else:
            for attribute in parsed.attributes_of(element):
                start, end = attribute.span
                value = unescape(html[start:end].partition("=")[2].strip().lstrip("\"'"))
                if runs_code(attribute.name, value):
                    cuts.append((start, end, ""))
                    warnings.append(f'The attribute "{attribute.name[:40]}" was dropped.')
                elif attribute.name in ("uid", "uid-label"):
                    cuts.append((start, end, ""))
    for start, end, text in sorted(cuts, reverse=True):
        html = html[:start] + text + html[end:]
    if is_template:
        try:
            parse(html)
        except TemplateError as error:
            raise ApiError("invalid", f"The HTML has a faulty marker at {error}") from None
    return Intake(html, css, list(dict.fromkeys(warnings)))


def _listing(parsed: Parsed, loop: Element) -> str:
    given = {a.name: parsed.source[slice(*a.value)] for a in parsed.attributes_of(loop) if a.value}
    collection = "pages" if given.get("data-source-id") == "site.pages" else given.get("data-table-id", "")
    order = given.get("data-order-by", "")
    limit = given.get("data-limit", "")
    if not re.fullmatch(r"[\w-]+ [\w-]* \d*", f"{collection} {order} {limit}"):
        raise ApiError(
            "invalid", 'Write a loop as {{#list "collection"}}…{{/list}}. See site_list_loop_sources.'
        )
    words = [f'#list "{collection}"']
    if order:
        direction = " desc" if given.get("data-direction") == "desc" else ""
        words.append(f'order="{order}{direction}"')
    if limit:
        words.append(f"limit={limit}")
    return "{{" + " ".join(words) + "}}"
