"""What is inside one tag: paths, literals, helper calls and block parameters."""

import re
from collections import deque

from storewright.content.templates.handlebars.nodes import (
    Expression,
    HelperCall,
    Literal,
    Path,
    TemplateError,
    excerpt,
)
from storewright.content.templates.handlebars.scanner import SEGMENT, Tag, Word

MAX_SUBEXPRESSION_DEPTH = 16
_KEYWORDS = {"true": True, "false": False, "null": None, "undefined": None}
_SEGMENTS = re.compile(rf"({SEGMENT})[./]?")


def output_of(tag: Tag) -> Expression:
    """What a tag prints. A name alone is always a field, so that no helper ever hides one."""
    reader = _Reader(tag)
    if len(tag.words) != 1 or tag.words[0].kind not in ("path", "string", "number"):
        return reader.finish(reader.call(0))
    kind, text = tag.words[0]
    if kind == "path":
        return reader.path(text)
    key = _unquoted(text) if kind == "string" else text
    return Path(text, (key,))


def block_of(tag: Tag) -> tuple[HelperCall, tuple[str, ...]]:
    """A block's call and the names in its `as |…|`."""
    reader = _Reader(tag)
    call = reader.call(0)
    parameters = reader.words.popleft().text.split() if reader.next_is("parameters") else []
    return reader.finish(call), tuple(parameters)


def _unquoted(text: str) -> str:
    return text[1:-1].replace(f"\\{text[0]}", text[0])


class _Reader:
    def __init__(self, tag: Tag) -> None:
        self.tag = tag
        self.words = deque(tag.words)

    def error(self, problem: str) -> TemplateError:
        return TemplateError(f"{excerpt(self.tag.source)} {problem}.", self.tag.line)

    def next_is(self, kind: str) -> bool:
        return bool(self.words) and self.words[0].kind == kind

    def finish(self, call: HelperCall) -> HelperCall:
        if self.words:
            raise self.error(
                f'has an unexpected "{excerpt(self.words[0].text)}"; key=value options come last'
            )
        return call

    def call(self, depth: int) -> HelperCall:
        if depth > MAX_SUBEXPRESSION_DEPTH:
            raise self.error(f"nests more than {MAX_SUBEXPRESSION_DEPTH} subexpressions")
        if not self.next_is("path"):
            raise self.error("needs a field's or a helper's name first")
        name = self.words.popleft().text
        arguments = []
        options = []
        while self.starts_value():
            arguments.append(self.value(depth))
        while self.next_is("option"):
            key = self.words.popleft().text
            if not self.starts_value():
                raise self.error(f'gives no value for "{key}"')
            options.append((key, self.value(depth)))
        return HelperCall(name, tuple(arguments), tuple(options))

    def starts_value(self) -> bool:
        return bool(self.words) and (
            self.words[0].kind in ("path", "string", "number") or self.words[0] == Word("bracket", "(")
        )

    def value(self, depth: int) -> Expression:
        kind, text = self.words.popleft()
        if kind == "string":
            return Literal(_unquoted(text))
        if kind == "number":
            return Literal(float(text) if "." in text else int(text))
        if kind == "path":
            return Literal(_KEYWORDS[text]) if text in _KEYWORDS else self.path(text)
        call = self.call(depth + 1)
        if not self.words or self.words.popleft() != Word("bracket", ")"):
            raise self.error('lacks a ")"')
        return call

    def path(self, text: str) -> Path:
        segments: list[str] = []
        up = 0
        explicit = False
        for segment in _SEGMENTS.findall(text.removeprefix("@")):
            if segment not in ("..", ".", "this"):
                segments.append(segment[1:-1].replace("\\]", "]") if segment[0] == "[" else segment)
            elif segments:
                raise self.error(f'has "{segment}" in the middle of a path')
            else:
                if segment == "..":
                    up += 1
                explicit = True
        if text.startswith("@") and not segments:
            raise self.error('needs a name after "@"')
        return Path(text, tuple(segments), up, text.startswith("@"), explicit)
