"""The kinds of field. All that differs from one kind to another is declared here.

To add a kind, add it to `KINDS` and run `scripts.reference`, which gives the console its copy.
"""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, Protocol

from storewright.content.documents.moments import is_day, moment_of
from storewright.content.fields.images import image_field_problems
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.content.forms.definitions import form_problems
from storewright.content.templates.embeds import embed_of
from storewright.jsontext import Json, are_texts, is_number

# What filters and orders see in a value, in the words of their messages.
Holds = Literal["text", "rich text", "a number", "true or false", "a date or time", "an object", "a list"]
# The console's controls, in console/fields/control.tsx.
Control = Literal[
    "text",
    "email",
    "textarea",
    "richText",
    "number",
    "checkbox",
    "date",
    "datetime",
    "select",
    "color",
    "image",
    "file",
    "reference",
    "object",
    "list",
    "placement",
    "seo",
    "json",
]


class Cell(Protocol):
    """A spreadsheet's cell, read as its column is written. What cannot be read raises `ValueError`."""

    @property
    def text(self) -> str: ...

    def number(self) -> int | float: ...

    def time(self) -> datetime: ...

    def flag(self) -> bool: ...

    def option(self) -> str: ...

    def rich_text(self) -> Json | None: ...


class RuleRow(NamedTuple):
    """A row of the table in the rule `field-kinds`. Kinds that have the same row share it."""

    value: str
    in_template: str


class FieldKind(NamedTuple):
    """One kind of field. Only the first three members have no default."""

    fits: Callable[[Any], bool]
    # Ends the sentence '"price" must be …'.
    expected: str
    rule: RuleRow
    holds: Holds = "text"
    control: Control = "text"
    # The value that an imported cell stands for; None if no column can fill the field.
    from_cell: Callable[[Cell], Any] | None = lambda cell: cell.text

    # What else is checked: in a declaration, and inside a value that fits. Each is given the dotted key.
    declaration_problems: Callable[[Json, str], Iterator[str]] | None = None
    inner_problems: Callable[[Json, str], dict[str, str]] | None = None
    # The keys that every value may have, which filters can reach.
    members: tuple[FieldDeclaration, ...] = ()
    checks_members: bool = False
    has_options: bool = False

    # The tag that a loop is offered for the field, with %s for its key.
    tag: str = "{{%s}}"
    # Whether a value is one plain word or figure, which neither `{{{…}}}` nor `{{#each}}` suits.
    is_plain: bool = False
    # What to write instead of `{{key}}` where that prints nothing, with KEY for the key.
    instead_of_printing: str | None = None
    # Whether its text is markup, and so may hold tags.
    is_markup: bool = False

    # What a value means, to the renderer, the tools and the review.
    is_prose: bool = False
    is_address: bool = False
    is_stored_file: bool = False
    is_picture: bool = False
    is_reference: bool = False
    is_structured_data: bool = False
    is_same_in_every_language: bool = False

    @property
    def is_rich_text(self) -> bool:
        return self.holds == "rich text"

    @property
    def is_text(self) -> bool:
        """Whether a text that is given for it means itself, rather than the JSON that it spells."""
        return self.holds in ("text", "rich text", "a date or time")


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_object(value: object) -> bool:
    return isinstance(value, dict)


def _is_time(value: object) -> bool:
    return moment_of(value, UTC) is not None


def _is_empty_or_like(pattern: str) -> Callable[[object], bool]:
    return lambda value: isinstance(value, str) and (not value or bool(re.fullmatch(pattern, value)))


def _has_text(key: str, of_type: str | None = None) -> Callable[[object], bool]:
    def fits(value: object) -> bool:
        if not isinstance(value, dict) or not isinstance(value.get(key), str):
            return False
        return of_type is None or value.get("type") == of_type

    return fits


def _option_problems(field: Json, where: str) -> Iterator[str]:
    if not field.get("options") or not are_texts(field["options"]):
        yield f'"{where}.options" must be a list of the allowed strings'


def _members(**kinds: str) -> tuple[FieldDeclaration, ...]:
    return tuple({"key": key, "kind": kind} for key, kind in kinds.items())


_TEXT_ROW = RuleRow("a string with no tags; `a < b` is fine", "`{{key}}`")
_NUMBER_ROW = RuleRow("a number; money in the main unit, such as `12.5`", "`{{number key}}`, `{{money key}}`")
_DATE_ROW = RuleRow('`"2027-03-01"`, `"2027-03-01T09:00:00Z"`', "`{{date key}}`")
_STRING_ROW = RuleRow("a string", "`{{key}}`")
_HEAD_ROW = RuleRow("see `site-structure`", "written by `{{@head}}`")

KINDS: dict[str, FieldKind] = {
    "text": FieldKind(_is_text, "text", _TEXT_ROW, is_plain=True, is_prose=True),
    "textarea": FieldKind(_is_text, "text", _TEXT_ROW, control="textarea", is_plain=True, is_prose=True),
    "html": FieldKind(
        _has_text("value", "html"),
        'rich text: {"type": "html", "value": "<p>…</p>"}',
        RuleRow('`{"type": "html", "value": "<p>…</p>"}`', "`{{{key}}}`"),
        holds="rich text",
        control="richText",
        from_cell=lambda cell: cell.rich_text(),
        members=_members(value="text"),
        tag="{{{%s}}}",
        is_prose=True,
    ),
    "number": FieldKind(
        is_number,
        "a number",
        _NUMBER_ROW,
        holds="a number",
        control="number",
        from_cell=lambda cell: cell.number(),
        is_plain=True,
        is_same_in_every_language=True,
    ),
    "boolean": FieldKind(
        lambda value: isinstance(value, bool),
        "true or false",
        RuleRow("`true` or `false`", "`{{#if key}}`"),
        holds="true or false",
        control="checkbox",
        from_cell=lambda cell: cell.flag(),
        is_same_in_every_language=True,
    ),
    "date": FieldKind(
        lambda value: is_day(value) and _is_time(value),
        'a date such as "2027-03-01"',
        _DATE_ROW,
        holds="a date or time",
        control="date",
        from_cell=lambda cell: cell.time().date().isoformat(),
        tag="{{date %s}}",
        is_plain=True,
        is_same_in_every_language=True,
    ),
    "datetime": FieldKind(
        _is_time,
        'a time such as "2027-03-01T09:00:00Z"',
        _DATE_ROW,
        holds="a date or time",
        control="datetime",
        from_cell=lambda cell: cell.time().isoformat(),
        is_same_in_every_language=True,
    ),
    "select": FieldKind(
        _is_text,
        "one of its options",
        RuleRow("one of the field's `options`", "`{{key}}`"),
        control="select",
        from_cell=lambda cell: cell.option(),
        declaration_problems=_option_problems,
        has_options=True,
        is_plain=True,
        is_same_in_every_language=True,
    ),
    "url": FieldKind(
        _is_empty_or_like(r"(?i)((https?|mailto|tel|sms):|[^:]*([/?#]|$))[^\x00-\x1f]*"),
        "a path, or an http, https, mailto or tel address",
        RuleRow("a path, or an `http`, `https`, `mailto` or `tel` address", '`href="{{link key}}"`'),
        is_plain=True,
        is_address=True,
    ),
    "email": FieldKind(
        _is_empty_or_like(r"[^@\s]+@[^@\s]+"),
        "an e-mail address",
        _STRING_ROW,
        control="email",
        is_plain=True,
        is_same_in_every_language=True,
    ),
    "color": FieldKind(
        _is_empty_or_like(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]+(\([\w\s.,%/-]*\))?"),
        'a CSS colour such as "#1a2b3c"',
        _STRING_ROW,
        control="color",
        is_plain=True,
        is_same_in_every_language=True,
    ),
    "icon": FieldKind(
        _is_text,
        "text",
        RuleRow('`"<svg>…</svg>"`', "`{{{key}}}`"),
        is_markup=True,
        is_same_in_every_language=True,
    ),
    "money": FieldKind(
        is_number,
        "a number in the currency's main unit, such as 12.5",
        _NUMBER_ROW,
        holds="a number",
        control="number",
        from_cell=lambda cell: cell.number(),
        tag="{{money %s}}",
        is_plain=True,
        is_same_in_every_language=True,
    ),
    "image": FieldKind(
        _has_text("src"),
        'an image: {"src": "/files/…", "alt": "…"}',
        RuleRow('`{"src", "alt"}`; see the rule `assets`', "`{{image key}}`"),
        holds="an object",
        control="image",
        from_cell=lambda cell: {"src": cell.text},
        declaration_problems=image_field_problems,
        members=_members(src="text", alt="text"),
        tag="{{image %s}}",
        instead_of_printing="Write {{image KEY}}",
        is_stored_file=True,
        is_picture=True,
    ),
    "file": FieldKind(
        _has_text("src"),
        'a file: {"src": "/files/…"}',
        RuleRow('`{"src": "/files/…"}`', '`href="{{key.src}}"`'),
        holds="an object",
        control="file",
        from_cell=lambda cell: {"src": cell.text},
        members=_members(src="text"),
        instead_of_printing="Write {{KEY.src}}",
        is_stored_file=True,
    ),
    "embed": FieldKind(
        lambda value: isinstance(value, str) and (not value or embed_of(value) is not None),
        "the address of a YouTube or Vimeo video, a Google or OpenStreetMap map, or an audio or video file",
        RuleRow("the address of a video, a map or an audio file; see `embeds`", "`{{embed key}}`"),
        tag="{{embed %s}}",
        is_plain=True,
        is_address=True,
    ),
    "reference": FieldKind(
        _is_text,
        "the id of an entry",
        RuleRow("the id of an entry in the field's `collection_ref`", '`{{#entry "collection" key}}`'),
        control="reference",
        is_plain=True,
        is_reference=True,
        is_same_in_every_language=True,
    ),
    # Declarations nest through these two, so whatever walks declarations knows them by name.
    "object": FieldKind(
        _is_object,
        "an object",
        RuleRow("a map of the field's `fields`", "`{{key.inner}}`"),
        holds="an object",
        control="object",
        from_cell=None,
        instead_of_printing="Print one of its keys",
    ),
    "list": FieldKind(
        lambda value: isinstance(value, list),
        "a list",
        RuleRow("a list of the field's `of`, or of maps of its `fields`", "`{{#each key}}`"),
        holds="a list",
        control="list",
        from_cell=lambda cell: [part.strip() for part in cell.text.split(",") if part.strip()],
    ),
    "element": FieldKind(
        _has_text("id", "element"),
        'a placement: {"type": "element", "id": "…", "data": {…}}',
        RuleRow('`{"type": "element", "id", "data"}`; see `element-kits`', "`{{element key}}`"),
        holds="an object",
        control="placement",
        from_cell=None,
        members=_members(id="text"),
    ),
    "form": FieldKind(
        _is_object,
        "an object",
        RuleRow("see `forms`", "`{{form key}}`"),
        holds="an object",
        control="json",
        from_cell=None,
        inner_problems=form_problems,
    ),
    "seo": FieldKind(
        _is_object,
        'an object such as {"title": "…", "description": "…"}',
        _HEAD_ROW,
        holds="an object",
        control="seo",
        from_cell=None,
        members=_members(title="text", description="textarea", noindex="boolean", category="text"),
        checks_members=True,
        instead_of_printing="Print one of its keys",
    ),
    "jsonld": FieldKind(
        lambda value: isinstance(value, dict | list),
        "a JSON-LD object, or a list of them",
        _HEAD_ROW,
        holds="an object",
        control="json",
        from_cell=None,
        is_structured_data=True,
    ),
}

_UNDECLARED = FieldKind(lambda value: True, "any value", _STRING_ROW)


def kind_of(field: ValueDeclaration | None) -> FieldKind:
    """The field's kind. A value that nothing declares has one that fits anything and means nothing."""
    return KINDS.get(field["kind"], _UNDECLARED) if field else _UNDECLARED


def rule_table() -> str:
    """The rows of the table in the rule `field-kinds`, in Markdown."""
    names: dict[RuleRow, list[str]] = {}
    for name, kind in KINDS.items():
        names.setdefault(kind.rule, []).append(f"`{name}`")
    return "\n".join(
        f"| {', '.join(each)} | {row.value} | {row.in_template} |" for row, each in names.items()
    )
