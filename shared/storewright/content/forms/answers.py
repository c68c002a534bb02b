"""What a visitor sends through a form, checked against its definition."""

import re
from collections.abc import Mapping
from datetime import date

from storewright.content.documents.spelling import composed, is_among
from storewright.content.forms.definitions import EMAIL, compiled_pattern, input_kind, max_length
from storewright.content.forms.records import FormDefinition, FormInput
from storewright.frozen import frozen
from storewright.jsontext import Json

_SHAPES = {
    "email": EMAIL,
    "tel": re.compile(r"\+?[ ().-]*([0-9][ ()./-]*){3,20}"),
    "url": re.compile(r"https?://[^\s/]\S*", re.IGNORECASE),
    "number": re.compile(r"-?([0-9]{1,15}(\.[0-9]{1,15})?|\.[0-9]{1,15})([eE][+-]?[0-9]{1,2})?"),
    "date": re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}"),
}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


@frozen
class Answers:
    """The declared inputs' typed `values`, and the name of the rule that each faulty one breaks."""

    values: Json
    errors: dict[str, str]


def check_answers(form: FormDefinition, sent: Mapping[str, str]) -> Answers:
    answers = Answers({}, {})
    for field in form["fields"]:
        key = field["key"]
        kind = input_kind(field)
        text = composed(_CONTROLS.sub("", sent.get(key, "").replace("\r\n", "\n")).strip())
        if kind != "textarea":
            text = " ".join(text.split())
        if broken := _broken_rule(field, text):
            answers.errors[key] = broken
        elif kind == "boolean":
            answers.values[key] = bool(text)
        elif text and kind == "number":
            answers.values[key] = int(text) if text.lstrip("-").isdigit() else float(text)
        elif text:
            answers.values[key] = text
    return answers


def chosen_keys(form: FormDefinition, values: Json) -> list[str]:
    """The keys of those values that the form offers, and which so hold nothing that a visitor typed."""
    return [field["key"] for field in form["fields"] if _is_offered(field, values.get(field["key"]))]


def _is_offered(field: FormInput, value: object) -> bool:
    if input_kind(field) == "select":
        return isinstance(value, str) and bool(value) and _broken_rule(field, value) is None
    return input_kind(field) == "boolean" and isinstance(value, bool)


def _broken_rule(field: FormInput, text: str) -> str | None:
    kind = input_kind(field)
    if not text:
        return "required" if field.get("required") else None
    if kind == "select":
        return None if is_among(text, (" ".join(option.split()) for option in field["options"])) else "select"
    if len(text) > max_length(field):
        return "maxLength"
    if (kind in _SHAPES and not _SHAPES[kind].fullmatch(text)) or (kind == "date" and not _is_date(text)):
        return kind
    if kind == "number":
        if (least := field.get("min")) is not None and float(text) < float(least):
            return "min"
        if (most := field.get("max")) is not None and float(text) > float(most):
            return "max"
    if (pattern := field.get("pattern")) and not compiled_pattern(pattern).fullmatch(text):
        return "pattern"
    return None


def _is_date(text: str) -> bool:
    try:
        date.fromisoformat(text)
    except ValueError:
        return False
    return True
