"""Finds whatever a document makes a browser or the sandbox run.

It errs towards finding too much. Markup is searched without regard to context, because browsers
leave a comment, a `<style>` or a quoted value at places where no simple parser does.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from storewright.content.documents.paths import WEB_SETTINGS, DocPath
from storewright.content.files.names import content_type_of, is_script
from storewright.content.templates.handlebars.nodes import BlockTag, Node, Output, TemplateError, Text
from storewright.content.templates.handlebars.parser import parse
from storewright.ids import digest
from storewright.jsontext import Json, encode

# By a document's path or folder: the keys that hold a template, and those that hold code.
_MARKUP_KEYS: dict[str, tuple[str, ...]] = {
    "templates/web": ("html",),
    "elements": ("html",),
    "templates/store": ("data",),
}
_CODE_KEYS: dict[str, tuple[str, ...]] = {
    "elements": ("js",),
    "setup/elements": ("js",),
    # Its pieces are joined and written raw, so only the whole says what runs.
    "setup/web": ("headTags",),
    "services": ("code",),
}

# A template's tags are spelled in these private characters, so that they are part of what is compared.
_MARKER_DIGITS = str.maketrans("0123456789abcdef", "".join(map(chr, range(0xE000, 0xE010))))
_MARKER = "\ue000-\ue00f"
_LOADING_TAGS = ("script", "iframe", "frame", "object", "embed", "base")
_UNFINISHED_TAGS = "|".join({name[:length] for name in _LOADING_TAGS for length in range(len(name))})
_NAME_START = rf"""(?<=[\s/"'{_MARKER}])"""

_CODE = tuple(
    re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for pattern in (
        r"""<script\b(?! type="application/ld\+json">).*?(?:</script>?|\Z)""",
        r"""<(?:i?frame|object|embed|base)\b(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+>?""",
        rf"""{_NAME_START}on[a-z]++\s*+=[\s{_MARKER}]*+(?:"[^"]*"?|'[^']*'?|[^\s>]*)""",
    )
)
_VALUES = (
    re.compile(r'=\s*+"(?=([^"]*))'),
    re.compile(r"=\s*+'(?=([^']*))"),
    re.compile(r"""=\s*+([^\s>"'][^\s>]*)"""),
)
_SKIPPED_IN_URLS = re.compile(rf"[\x00-\x20{_MARKER}]+")
_SCRIPT_URL = re.compile(r"(?:^|[=;])(?:java|vb)script:", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)

# A name that a template puts together, as in `<scr{{#if a}}{{/if}}ipt>`: its start, and then its end.
_SPLICED = tuple(
    (re.compile(start, re.IGNORECASE), re.compile(end, re.IGNORECASE))
    for start, end in (
        (rf"<(?:{_UNFINISHED_TAGS})[{_MARKER}]", ""),
        (rf"{_NAME_START}o(?:n[a-z]*+)?[{_MARKER}]", rf"[{_MARKER}][a-z]*+\s*+="),
        (rf"{_NAME_START}on[a-z]++\s++[{_MARKER}]", rf"[{_MARKER}]\s*+="),
    )
)


def may_hold_scripts(path: DocPath) -> bool:
    return path.folder in ("files", "redirects", *_MARKUP_KEYS, *_CODE_KEYS) or str(path) in _CODE_KEYS


def scripts_of(path: DocPath, values: Json | None) -> Counter[str]:
    """Each script of a document, as a text that changes when the script does, and how often it is there."""
    if values is None:
        return Counter()
    if path.folder == "files":
        return Counter(_file_scripts(path, values))
    found: Counter[str] = Counter()
    if path.folder == "redirects" and _may_answer_for_script(str(values.get("from"))):
        targets = [values.get("redirect"), *(values.get("redirects") or {}).values()]
        found.update(f"{values['from']} → {target}" for target in targets if target)
    for key in _CODE_KEYS.get(str(path)) or _CODE_KEYS.get(path.folder, ()):
        code = values.get(key)
        if code and str(code).strip():
            found[code if isinstance(code, str) else encode(code).decode()] += 1
    for key in _MARKUP_KEYS.get(path.folder, ()):
        if isinstance(values.get(key), str):
            found += scripts_in_template(values[key])
    if path == WEB_SETTINGS:
        found.update(_loaded_scripts(values.get("codeAssets")))
    return found


def scripts_in_template(source: str) -> Counter[str]:
    try:
        markup = "".join(_flattened(parse(source)))
    except TemplateError:
        markup = source
    found = Counter(_scripts_in(markup))
    # Counted again outside comments, so that taking a script out of one adds to its count.
    found.update(_scripts_in(_COMMENT.sub("", markup)))
    if any(start.search(markup) and end.search(markup) for start, end in _SPLICED):
        found[f"a tag or attribute whose name is computed ({digest(markup)[:32]})"] += 1
    return found


def readable(script: str) -> str:
    """One of `scripts_of`, on one line, for a person."""
    return " ".join(re.sub(f"[{_MARKER}]+", "{{…}}", script).split())


def _file_scripts(path: DocPath, values: Json) -> Iterator[str]:
    if is_script(str(values.get("contentType"))) or is_script(content_type_of(path.id) or ""):
        yield values["blob"]
        if not values.get("private"):
            yield f"{values['blob']}, served"


def _may_answer_for_script(source: str) -> bool:
    """Whether a redirect could answer for a missing script, which a page that links to it would run."""
    address = unquote(source.partition("?")[0])
    covers_files = address.endswith("/*") and (address == "/*" or address.startswith("/files/"))
    return covers_files or is_script(content_type_of(address) or "")


def _loaded_scripts(assets: object) -> Iterator[str]:
    if not isinstance(assets, dict):
        return
    for asset in assets.values():
        if isinstance(asset, dict) and asset.get("type") != "style":
            runtime = asset.get("runtime")
            if not (isinstance(runtime, dict) and runtime.get("enabled") is False):
                yield f"{asset.get('url')} {encode(runtime).decode()}"


def _flattened(nodes: Sequence[Node]) -> Iterator[str]:
    """A template's text without its comments, and with a marker for each other tag."""
    for node in nodes:
        if isinstance(node, Text):
            yield node.text
        elif isinstance(node, Output | BlockTag):
            marker = digest(node.source)[:16].translate(_MARKER_DIGITS)
            yield marker
            if isinstance(node, BlockTag):
                for branch in (node.body, node.otherwise or ()):
                    yield from _flattened(branch)
                    yield marker


def _scripts_in(markup: str) -> Iterator[str]:
    for pattern in _CODE:
        yield from pattern.findall(markup)
    for pattern in _VALUES:
        for value in pattern.findall(markup):
            if _SCRIPT_URL.search(_SKIPPED_IN_URLS.sub("", html.unescape(value))):
                yield value
