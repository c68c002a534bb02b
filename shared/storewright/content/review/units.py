"""A template or an element, reduced to what the audit asks about."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from storewright.content.fields.bindings import calls_in, literal_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.review.outline import line_of
from storewright.content.review.sheets import Rule, classes_in, rules_of
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    HelperCall,
    Node,
    Output,
    Path,
    Text,
    excerpt,
)
from storewright.jsontext import Json

SHARED_PATH = "setup/elements"
# Stands for a binding in a template's fixed text.
HOLE = "\0"

CLASS_ATTRIBUTE = re.compile(r"""\sclass\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_WORDED_ATTRIBUTE = re.compile(r"""\s(?:alt|title|placeholder|aria-label)\s*=\s*"([^"]*)\"""")
_SCRIPT = re.compile(r"<script\b[^<>]*>(.*?)(?:</script>|\Z)", re.DOTALL | re.IGNORECASE)
_NOT_TEXT = re.compile(
    r"""<(script|style|svg)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|<[a-z/!](?:"[^"]*"|[^<>"])*>""",
    re.DOTALL | re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff\uac00-\ud7af]{2}")
_QUERY = re.compile(r"""(?:querySelector(?:All)?|closest|matches)\(\s*(["'`])(.*?)\1""")
_STRING = re.compile(r"""(["'`])(.*?)\1""")
_GLOBAL = re.compile(r"\b(?:window|globalThis)\.([A-Za-z_$][\w$]*)\s*(?:\?\?|\|\|)?=(?!=)")


@dataclass
class Unit:
    path: str
    fields: list[FieldDeclaration]
    markup: str = ""
    rules: list[Rule] = field(default_factory=list)
    js: str = ""
    # The classes that its markup or its script can set, and the starts of those that end in a binding.
    classes: set[str] = field(default_factory=set)
    class_starts: tuple[str, ...] = ()
    queried: set[str] = field(default_factory=set)
    globals: set[str] = field(default_factory=set)
    placed: set[str] = field(default_factory=set)
    # The keys of its {{t}}s. One that a binding completes ends in a dot, or is empty.
    texts: set[str] = field(default_factory=set)
    literal_ids: list[str] = field(default_factory=list)
    literal_texts: list[str] = field(default_factory=list)
    # Whether it is an element that editors are offered for their pages.
    is_section: bool = False

    @classmethod
    def of(cls, path: str, values: Json) -> "Unit":
        fields = values.get("fields") if path.startswith("elements/") else None
        unit = cls(path, fields or [], is_section=values.get("section") is True)
        nodes = compile_template(_source(values, "html", "data", "subject")).nodes
        unit.markup = "".join(_fixed_text(nodes))
        unit.rules = rules_of(_source(values, "css"))
        unit.js = "\n".join([_source(values, "js"), *_SCRIPT.findall(unit.markup)]).strip()
        unit._read_markup()
        unit._read_script()
        for tag, call in calls_in(nodes):
            unit._read_call(tag, call)
        return unit

    def sets(self, name: str) -> bool:
        return name in self.classes or name.startswith(self.class_starts)

    def _read_markup(self) -> None:
        names = [name for found in CLASS_ATTRIBUTE.findall(self.markup) for name in "".join(found).split()]
        self.classes = {name for name in names if HOLE not in name}
        self.class_starts = tuple({name.partition(HOLE)[0] for name in names if HOLE in name} - {""})
        pieces = [*_NOT_TEXT.sub(HOLE, self.markup).split(HOLE), *_WORDED_ATTRIBUTE.findall(self.markup)]
        lines = (line_of(html.unescape(piece).replace(HOLE, " ")) for piece in pieces)
        self.literal_texts = list(dict.fromkeys(line for line in lines if _WORD.search(line)))

    def _read_script(self) -> None:
        self.queried = {name for _, selector in _QUERY.findall(self.js) for name in classes_in(selector)}
        strings = (text for _, text in _STRING.findall(_QUERY.sub("", self.js)))
        self.classes |= {word for text in strings for word in re.findall(r"[\w-]+", text)}
        self.globals = set(_GLOBAL.findall(self.js))

    def _read_call(self, tag: Output | BlockTag, call: HelperCall) -> None:
        literals = [literal_of(call, position) for position in range(len(call.arguments))]
        if call.name == "element" and literals[0]:
            self.placed.add(literals[0])
        elif call.name == "t":
            known = literals[: literals.index(None)] if None in literals else literals
            key = ".".join(map(str, known))
            self.texts.add(f"{key}." if known and None in literals else key)
        elif call.name == "image":
            options = HelperCall("", tuple(value for key, value in call.options if key == "class"), ())
            self.classes |= set((literal_of(options) or "").split())
        compares_id = any(isinstance(given, Path) and given.source == "@id" for given in call.arguments)
        if (call.name == "entry" and literals[1]) or (
            call.name in ("eq", "ne") and compares_id and any(literals)
        ):
            self.literal_ids.append(f"{excerpt(tag.source)} on line {tag.line}")


def _source(values: Json, *keys: str) -> str:
    return "\n".join(values[key] for key in keys if isinstance(values.get(key), str))


def _fixed_text(nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Text):
            yield node.text
        elif isinstance(node, Output):
            yield HOLE
        elif isinstance(node, BlockTag):
            for branch in (node.body, node.otherwise or ()):
                yield " "
                yield from _fixed_text(branch)
            yield " "
