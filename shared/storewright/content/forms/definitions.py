"""A form's definition."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from storewright.content.documents.spelling import composed
from storewright.content.forms.limits import day_limit_problem
from storewright.content.forms.records import FormInput
from storewright.jsontext import Json, is_number

INPUT_KINDS = ("text", "textarea", "email", "tel", "url", "number", "integer", "date", "select", "boolean")
_USUAL_KIND = "text"
MAX_INPUTS = 40
MAX_CHARACTERS = 10_000
_LINE_CHARACTERS = 300
_MAX_PATTERN = 500

NAME = re.compile(r"[A-Za-z][\w-]{0,63}", re.ASCII)
_LOCAL_PART = r"[\w!#$%&'*+/=?^`{|}~-]+"
EMAIL = re.compile(
    rf"(?=.{{3,254}}\Z)(?!.*=\?){_LOCAL_PART}(\.{_LOCAL_PART})*@[\w-]+(\.[\w-]+)+",
    re.ASCII,
)
_FORM_KEYS = ("name", "fields", "submit", "success", "notice")
_INPUT_TEXTS = ("label", "hint", "pattern", "autocomplete")
_INPUT_KEYS = ("key", "kind", "required", "options", "min", "max", "maxLength", *_INPUT_TEXTS)


def form_problems(form: Json, key: str) -> dict[str, str]:
    """Each faulty dotted key, with its message."""
    return {f"{key}.{at}": f'"{key}.{at}" {problem}' for at, problem in _form_problems(form)}


def _form_problems(form: Json) -> Iterator[tuple[str, str]]:
    yield from _key_problems(form, _FORM_KEYS, ("name", "submit", "success", "notice"))
    if isinstance(form.get("name"), str) and not NAME.fullmatch(form["name"]):
        yield "name", "must be letters, digits, _ and -, starting with a letter"
    inputs = form.get("fields")
    if not isinstance(inputs, list) or not 0 < len(inputs) <= MAX_INPUTS:
        yield "fields", f"must list 1 to {MAX_INPUTS} inputs, each {{key, kind, label}}"
        return
    seen: set[str] = set()
    for index, field in enumerate(inputs):
        key = field.get("key") if isinstance(field, dict) else None
        if not isinstance(key, str) or not NAME.fullmatch(key) or key in seen:
            yield f"fields.{index}", 'needs a "key" of its own: letters, digits, _ and -, a letter first'
            continue
        seen.add(key)
        yield from ((f"fields.{index}.{at}", problem) for at, problem in _input_problems(field))


def _key_problems(values: Json, known: tuple[str, ...], texts: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if key not in known:
            yield key, f"is not known here (known: {', '.join(known)})"
        elif key in texts and not isinstance(value, str | None):
            yield key, "must be text"


def _input_problems(field: Json) -> Iterator[tuple[str, str]]:
    yield from _key_problems(field, _INPUT_KEYS, _INPUT_TEXTS)
    kind = field.get("kind") or _USUAL_KIND
    if kind not in INPUT_KINDS:
        yield "kind", f"must be one of {', '.join(INPUT_KINDS)}"
    if not isinstance(field.get("required"), bool | None):
        yield "required", "must be true or false"
    options = field.get("options")
    if kind == "select" and not _are_choices(options):
        yield "options", 'must be a list of the texts to choose from, or of {"label": "…", "value": "…"}'
    if kind == "date":
        if problem := day_limit_problem(field.get("min"), field.get("max")):
            yield problem
    elif wrong := [
        bound for bound in ("min", "max") if type(field.get(bound)) not in (int, float, type(None))
    ]:
        yield wrong[0], "must be a number"
    elif None not in (field.get("min"), field.get("max")) and float(field["min"]) > float(field["max"]):
        yield "min", 'is greater than "max"'
    length = field.get("maxLength")
    if length is not None and (type(length) is not int or not 1 <= length <= MAX_CHARACTERS):
        yield "maxLength", f"must be a whole number from 1 to {MAX_CHARACTERS}"
    if isinstance(field.get("pattern"), str):
        try:
            compiled_pattern(field["pattern"])
        except ValueError as error:
            yield "pattern", f"is not an RE2 regular expression (no lookaround or backreferences): {error}"


def _are_choices(options: object) -> bool:
    if not isinstance(options, list) or not options:
        return False
    return all(_is_labelled(option) if isinstance(option, dict) else _is_words(option) for option in options)


def _is_words(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_labelled(option: Json) -> bool:
    if option.keys() != {"label", "value"}:
        return False
    return _is_words(option["label"]) and (_is_words(option["value"]) or is_number(option["value"]))


def choices(field: FormInput) -> list[tuple[str, str]]:
    """A select's values, each with its label."""
    return [
        (option, option) if isinstance(option, str) else (str(option["value"]), option["label"])
        for option in field["options"]
    ]


def chosen_label(field: FormInput, answer: object) -> str | None:
    """The label of the option that an answer names. None if the input offers no such thing."""
    if input_kind(field) != "select" or not isinstance(answer, str):
        return None
    wanted = composed(answer)
    return next(
        (label for value, label in choices(field) if composed(" ".join(value.split())) == wanted), None
    )


@lru_cache(maxsize=128)
def compiled_pattern(pattern: str) -> Any:
    """Compiles with RE2, which takes linear time, so that no store's pattern can stall the site."""
    import re2

    if len(pattern) > _MAX_PATTERN:
        raise ValueError(f"it is longer than {_MAX_PATTERN} characters")
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(reason.decode(errors="replace") if isinstance(reason, bytes) else reason) from None


def input_kind(field: FormInput) -> str:
    return field.get("kind") or _USUAL_KIND


def max_length(field: FormInput) -> int:
    usual = MAX_CHARACTERS if input_kind(field) == "textarea" else _LINE_CHARACTERS
    return field.get("maxLength") or usual
