"""The runs of HTML, of a template, and of JSON."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from storewright.content.fields.selection import OPERATORS
from storewright.content.fields.typed import Elements
from storewright.content.replacing.names import reason_for, structured_reason
from storewright.content.replacing.reasons import Reason
from storewright.content.replacing.runs import ANY_KEY, Run, Spelling
from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.content.templates.handlebars.offsets import placed_words
from storewright.content.templates.handlebars.scanner import Tag, scan
from storewright.content.templates.nodes.parsing import PRINTED

_MARKUP = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))|<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"""|<(?P<closes>/?)(?P<tag>[a-zA-Z][^\s/>]*+)(?P<rest>(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+)>?"""
    r"|<[!?/][^>]*+>?",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=/>]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?""")
_ESCAPED_BRACES = re.compile(r"(?<!\\)\\++\{\{")
_JSON_STRING = re.compile(r'"((?:\\.|[^"\\])*+)"?(\s*+:)?', re.DOTALL)
_INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "bdo",
        "big",
        "cite",
        "del",
        "dfn",
        "em",
        "font",
        "i",
        "ins",
        "mark",
        "q",
        "s",
        "small",
        "span",
        "strong",
        "sub",
        "sup",
        "time",
        "tspan",
        "u",
        "wbr",
    ]
)
_CODE = ("code", "kbd", "samp")
# Nothing inside these is a tag.
_UNPARSED = ("script", "style", "title", "textarea")
_SHOWN_ATTRIBUTE = re.compile(
    r"alt|title|placeholder|label|aria-(label|(role)?description|placeholder|valuetext)"
)
_SHOWN_META = re.compile(
    r"(.*:)?(description|title|site_name|alt|author|keywords)|.*(application-name|app-title)"
)
_ADDRESS_ATTRIBUTES = ("href", "src", "srcset", "action", "poster", "cite")
_COMPARING = ("where", "eq", "ne", "list", "count", "facets")


def markup_runs(source: str, elements: Elements | None = None, *, has_tags: bool = True) -> list[Run]:
    """With `elements`, the source is a template. A mail's subject is one that has no tags."""
    try:
        markers = [] if elements is None else [each for each in scan(source) if isinstance(each, Tag)]
    except TemplateError:
        return [Run(0, len(source), "binding")]
    masked = _masked(source, [(marker.start, marker.end) for marker in markers])
    holes: list[tuple[int, int, Tag | None]] = [(marker.start, marker.end, marker) for marker in markers]
    if elements is not None:
        # A backslash before braces decides whether they open a binding.
        for found in _ESCAPED_BRACES.finditer(source):
            if masked[found.start()] == "\\":
                is_binding = masked[found.end() - 1] == PRINTED
                holes.append((found.start(), found.end() - 2 * is_binding, None))
    holes.sort(key=lambda hole: hole[0])
    starts = [hole[0] for hole in holes]
    runs: list[Run] = []
    position = 0
    for run in _html_runs(masked) if has_tags else [Run(0, len(source), None, "html")]:
        position = max(position, run.start)
        for start, end, marker in holes[bisect_left(starts, run.start) : bisect_left(starts, run.end)]:
            runs.append(run._replace(start=position, end=start))
            if marker:
                runs += _binding_runs(marker, run.reason is None, elements or {})
            # What is printed here comes between the words on its two sides.
            run = run._replace(flow=None if run.flow is None else -end)
            position = end
        runs.append(run._replace(start=position))
    return [run for run in _with_flows_continued(runs) if run.start < run.end]


def _with_flows_continued(runs: list[Run]) -> Iterator[Run]:
    """The words after a binding have a new flow, until the flow that the binding was in ends."""
    first = None
    current = None
    for run in runs:
        if run.flow is not None:
            if run.flow < 0:
                current = run.flow
            elif run.flow != first:
                first = run.flow
                current = run.flow
        yield run if run.flow is None else run._replace(flow=current)


def _masked(source: str, spans: list[tuple[int, int]]) -> str:
    pieces = []
    position = 0
    for start, end in spans:
        pieces += [source[position:start], PRINTED * (end - start)]
        position = end
    return "".join(pieces) + source[position:]


def _html_runs(source: str) -> Iterator[Run]:
    position = 0
    flow = 0
    code_depth = 0
    while found := _MARKUP.search(source, position):
        yield Run(position, found.start(), "code" if code_depth else None, "html", flow)
        position = found.end()
        if not found["tag"]:
            yield Run(*found.span(), "markup")
            continue
        tag = found["tag"].lower()
        yield from _tag_runs(source, found, tag)
        flow += tag not in _INLINE
        if tag in _CODE:
            code_depth = max(0, code_depth + (-1 if found["closes"] else 1))
        if tag in _UNPARSED and not found["closes"] and (tag == "script" or not found[0].endswith("/>")):
            closing = re.compile(rf"(?i)</{tag}(?=[\s/>])").search(source, position)
            end = closing.start() if closing else len(source)
            if tag == "script" and "application/ld+json" in found["rest"]:
                yield from json_runs(source, position, end)
            else:
                yield (
                    Run(position, end, "code")
                    if tag in ("script", "style")
                    else Run(position, end, None, "html")
                )
            position = end
    yield Run(position, len(source), "code" if code_depth else None, "html", flow)


def _tag_runs(source: str, found: re.Match[str], tag: str) -> Iterator[Run]:
    attributes = [each for each in _ATTRIBUTE.finditer(source, *found.span("rest")) if each.lastindex != 1]
    given = {each[1].lower(): each[each.lastindex or 0] for each in attributes}
    position = found.start()
    for each in attributes:
        name = each[1].lower().strip(PRINTED)
        start, end = each.span(each.lastindex or 0)
        spelling: Spelling = "unquoted" if each.lastindex == 4 else "attribute"
        reason: Reason | None = "address" if name in _ADDRESS_ATTRIBUTES else "markup"
        if _is_shown(tag, name, given):
            reason = None
        yield Run(position, start, "markup")
        yield Run(start, end, reason, spelling)
        position = end
    yield Run(position, found.end(), "markup")


def _is_shown(tag: str, name: str, given: dict[str, str]) -> bool:
    if (tag, name) == ("meta", "content"):
        return bool(_SHOWN_META.fullmatch((given.get("name") or given.get("property", ""))[:100]))
    if (tag, name) == ("input", "value"):
        return given.get("type") in ("submit", "button", "reset") and "name" not in given
    return bool(_SHOWN_ATTRIBUTE.fullmatch(name))


def json_runs(source: str, start: int, end: int) -> Iterator[Run]:
    name = ""
    for found in _JSON_STRING.finditer(source, start, end):
        yield Run(start, found.start(1), "code")
        if found[2]:
            name = found[1]
        yield Run(*found.span(1), "key" if found[2] else structured_reason(name), "json")
        start = found.end(1)
    yield Run(start, end, "code")


@dataclass
class _Call:
    """A helper's call, as far as it has been read."""

    # Why what it gives is not shown; None if it is.
    hidden: Reason | None
    name: str | None = None
    option: str | None = None
    arguments: int = 0
    first_argument: str = ""

    def next_reason(self, elements: Elements) -> Reason | None:
        """Why the value that comes next is not shown."""
        if self.name in _COMPARING and (self.arguments or self.name in ("eq", "ne")):
            return "compared"
        if self.hidden:
            return self.hidden
        if self.option is None:
            return None if self.name == "or" or (self.name == "join" and self.arguments) else "binding"
        if self.name == "element":
            fields = elements.get(self.first_argument, [])
            return reason_for(
                self.option, next((each for each in fields if each["key"] == self.option), None)
            )
        return None if self.name == "t" or (self.name, self.option) == ("image", "alt") else "binding"

    def compared_with(self, text: str, next_word: str) -> str | None:
        """The last name of the key that the string which comes next is compared with."""
        if self.option == "search":
            return ANY_KEY
        if self.name in ("eq", "ne"):
            key = self.first_argument if self.arguments else next_word
        elif self.name == "where" and (self.arguments > 1 or text not in OPERATORS):
            key = self.first_argument
        else:
            return None
        names = re.findall(r"@?[^\W\d][\w-]*", key)
        return names[-1] if names else None


def _binding_runs(marker: Tag, is_among_words: bool, elements: Elements) -> Iterator[Run]:
    """A binding is left, but for the strings that it shows."""
    is_placement = marker.kind == "raw" and bool(marker.words) and marker.words[0].text == "element"
    calls = [_Call(None if is_among_words and (marker.kind == "output" or is_placement) else "binding")]
    position = marker.start
    for index, ((kind, text), start) in enumerate(placed_words(marker)):
        call = calls[-1]
        if kind == "option":
            call.option = text
        elif (kind, text) == ("bracket", ")"):
            calls = calls[:-1] or calls
        elif call.name is None:
            call.name = text
        else:
            reason = call.next_reason(elements)
            if kind == "bracket":
                calls.append(_Call(reason))
            elif kind == "string":
                yield Run(position, start + 1, "binding")
                position = start + len(text) - 1
                next_word = "".join(word.text for word in marker.words[index + 1 : index + 2])
                key = call.compared_with(text[1:-1], next_word) if reason == "compared" else None
                yield Run(start + 1, position, reason, '"' if text[0] == '"' else "'", compared_with=key)
            if not call.arguments:
                call.first_argument = text[1:-1] if kind == "string" else text
            call.arguments += 1
    yield Run(position, marker.end, "markup" if marker.kind == "comment" else "binding")
