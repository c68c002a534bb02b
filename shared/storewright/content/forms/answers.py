"""What a visitor sends through a form, checked against its definition."""

import re
from collections.abc import Mapping
from datetime import date

from storewright.content.documents.spelling import composed
from storewright.content.forms.definitions import (
    EMAIL,
    chosen_label,
    compiled_pattern,
    input_kind,
    max_length,
)
from storewright.content.forms.limits import day_limit, fixed_day
from storewright.content.forms.records import FormDefinition, FormInput
from storewright.frozen import frozen
from storewright.jsontext import Json

_SHAPES = {
    "email": EMAIL,
    "tel": re.compile(r"\+?[ ().-]*([0-9][ ()./-]*){3,20}"),
    "url": re.compile(r"https?://[^\s/]\S*", re.IGNORECASE),
    "number": re.compile(r"-?([0-9]{1,15}(\.[0-9]{1,15})?|\.[0-9]{1,15})([eE][+-]?[0-9]{1,2})?"),
    "integer": re.compile(r"-?[0-9]{1,15}(\.0{1,15})?"),
}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


@frozen
class Answers:
    """The declared inputs' typed `values`, and the name of the rule that each faulty one breaks."""

    values: Json
    errors: dict[str, str]


def check_answers(form: FormDefinition, sent: Mapping[str, str], today: date) -> Answers:
    """`today` is the day in the store's time zone."""
    answers = Answers({}, {})
    for field in form["fields"]:
        key = field["key"]
        kind = input_kind(field)
        text = composed(_CONTROLS.sub("", sent.get(key, "").replace("\r\n", "\n")).strip())
        if kind != "textarea":
            text = " ".join(text.split())
        if broken := _broken_rule(field, text, today):
            answers.errors[key] = broken
        elif kind == "boolean":
            answers.values[key] = bool(text)
        elif text and kind == "integer":
            answers.values[key] = int(text.partition(".")[0])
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
        return chosen_label(field, value) is not None
    return input_kind(field) == "boolean" and isinstance(value, bool)


def _broken_rule(field: FormInput, text: str, today: date) -> str | None:
    kind = input_kind(field)
    if not text:
        return "required" if field.get("required") else None
    if kind == "select":
        return None if chosen_label(field, text) else "select"
    if len(text) > max_length(field):
        return "maxLength"
    if kind in _SHAPES and not _SHAPES[kind].fullmatch(text):
        return kind
    if kind == "date" and (broken := _broken_date_rule(field, text, today)):
        return broken
    if kind in ("number", "integer"):
        if (least := field.get("min")) is not None and float(text) < float(least):
            return "min"
        if (most := field.get("max")) is not None and float(text) > float(most):
            return "max"
    if (pattern := field.get("pattern")) and not compiled_pattern(pattern).fullmatch(text):
        return "pattern"
    return None


def _broken_date_rule(field: FormInput, text: str, today: date) -> str | None:
    if (day := fixed_day(text)) is None:
        return "date"
    if day < (day_limit(field.get("min"), today) or date.min):
        return "earliest"
    return "latest" if day > (day_limit(field.get("max"), today) or date.max) else None
