"""`{{form}}`: a definition as an accessible form that needs no script."""

from collections.abc import Mapping
from datetime import date
from math import ceil

from storewright.content.forms.answers import check_answers
from storewright.content.forms.definitions import NAME, choices, form_problems, input_kind, max_length
from storewright.content.forms.limits import day_limit
from storewright.content.forms.records import FormDefinition, FormInput
from storewright.content.templates.handlebars.nodes import HelperCall, Output, Path
from storewright.core.render import formats
from storewright.core.render.engine.form_state import FORM_INPUT, HONEYPOT, Received
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.state import PageState
from storewright.core.render.values import Markup, UnusableValueError, escape, text_of

CSS = """:where(.sw-form){display:grid;gap:var(--space-lg)}
:where(.sw-field){display:grid;gap:var(--space-2xs)}
:where(.sw-field label){font-weight:600}
:where(.sw-field :is(input,select,textarea)){box-sizing:border-box;min-width:0;padding:var(--space-sm);
border:1px solid var(--color-muted);border-radius:var(--radius-md);background:var(--color-bg);color:inherit;
font:inherit}
:where(.sw-boolean){grid-template-columns:auto 1fr;gap:var(--space-2xs) var(--space-xs);align-items:baseline}
:where(.sw-boolean label){font-weight:inherit}
:where(.sw-boolean input){accent-color:var(--color-primary)}
:where(.sw-hint,.sw-error){grid-column:1/-1;font-size:var(--text-sm);color:var(--color-muted)}
:where(.sw-error){color:light-dark(#b3261e,#ffb4ab)}
:where(.sw-field [aria-invalid]){border-color:light-dark(#b3261e,#ffb4ab)}
:where(.sw-form button){justify-self:start;padding:var(--space-sm) var(--space-xl);border:0;cursor:pointer;
border-radius:var(--radius-md);background:var(--color-primary);color:var(--color-on-primary);font:inherit}
:where(.sw-alert,.sw-success){margin:0;padding:var(--space-md);border-radius:var(--radius-md);
border-inline-start:4px solid var(--color-primary);background:var(--color-surface)}"""


# True stands for an attribute with no value, and False and None for no attribute.
_Attributes = Mapping[str, object]


def _text(page: PageState, key: str) -> str:
    return page.site.word(page.locale, f"form.{key}")


def _tag(name: str, attributes: _Attributes, inner: str | None = None) -> str:
    written = "".join(
        f" {key}" if value is True else f' {key}="{escape(text_of(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    if inner is None:
        return f"<{name}{written}>"
    return f"<{name}{written}>{inner}</{name}>"


def _field_name(call: Invocation) -> str:
    """The key under which the template found the definition."""
    expression = call.tag.expression if isinstance(call.tag, Output) else None
    argument = expression.arguments[0] if isinstance(expression, HelperCall) else None
    key = argument.segments[-1] if isinstance(argument, Path) and argument.segments else ""
    return key if NAME.fullmatch(key) else "form"


async def form(call: Invocation) -> Markup | None:
    page = call.page
    forms = page.forms
    given = call.arguments[0]
    if given is None:
        return None
    if problems := form_problems(given if isinstance(given, dict) else {}, _field_name(call)):
        raise UnusableValueError(f"is not a form: {next(iter(problems.values()))}")
    definition: FormDefinition = given
    page.budget.spend(10 * len(definition["fields"]))
    name = definition.get("name") or _field_name(call)
    form_id = forms.new_id(name)
    anchor = f"form-{form_id}"
    if forms.sent == form_id and not forms.posted:
        thanks = escape(definition.get("success") or _text(page, "success"))
        return Markup(_tag("p", {"id": anchor, "class": "sw-success", "role": "status"}, thanks))
    is_posted = forms.posted.get(FORM_INPUT) == form_id
    errors: dict[str, str] = {}
    parts = []
    if is_posted:
        answers = check_answers(definition, forms.posted, page.site.now.date())
        forms.received = Received(form_id, name, definition, answers)
        errors = forms.received.answers.errors
        # Answers with no fault come back to the visitor only when they are over the rate limit.
        alert = escape(_text(page, "errors" if errors else "tooMany"))
        parts.append(_tag("p", {"class": "sw-alert", "role": "alert"}, alert))
    for field in definition["fields"]:
        typed = forms.posted.get(field["key"], "") if is_posted else ""
        parts.append(_field(page, f"{anchor}-{field['key']}", field, typed, errors.get(field["key"])))
    trap = _tag("input", {"name": HONEYPOT, "tabindex": "-1", "autocomplete": "off"})
    parts += [
        _tag("input", {"type": "hidden", "name": FORM_INPUT, "value": form_id}),
        _tag("div", {"style": "display:none"}, trap),
        _tag("button", {"type": "submit"}, escape(definition.get("submit") or _text(page, "submit"))),
    ]
    attributes = {"id": anchor, "class": "sw-form", "method": "post", "action": f"{forms.action}#{anchor}"}
    return Markup(_tag("form", attributes, "\n".join(parts)))


def _field(page: PageState, input_id: str, field: FormInput, typed: str, broken: str | None) -> str:
    notes = {}
    if hint := field.get("hint"):
        notes["hint"] = hint
    if broken:
        notes["error"] = _text(page, broken).replace("{limit}", _limit_in_words(page, field, broken))
    attributes = {
        "id": input_id,
        "name": field["key"],
        "required": bool(field.get("required")),
        "autocomplete": field.get("autocomplete"),
        "aria-invalid": "true" if broken else None,
        "aria-describedby": " ".join(f"{input_id}-{role}" for role in notes) or None,
    }
    star = '<span aria-hidden="true">&nbsp;*</span>' if field.get("required") else ""
    label = _tag("label", {"for": input_id}, escape(field.get("label") or field["key"]) + star)
    control = _control(field, attributes, typed, page.site.now.date())
    parts = [control, label] if input_kind(field) == "boolean" else [label, control]
    parts += [
        _tag("span", {"id": f"{input_id}-{role}", "class": f"sw-{role}"}, escape(text_of(text)))
        for role, text in notes.items()
    ]
    return _tag("div", {"class": f"sw-field sw-{input_kind(field)}"}, "".join(parts))


def _limit_in_words(page: PageState, field: FormInput, broken: str) -> str:
    if broken in ("earliest", "latest"):
        day = day_limit(field.get("min" if broken == "earliest" else "max"), page.site.now.date())
        return formats.format_date(str(day), "long", page.locale, page.site.time_zone)
    return text_of(max_length(field) if broken == "maxLength" else field.get(broken))


def _control(field: FormInput, attributes: _Attributes, typed: str, today: date) -> str:
    match kind := input_kind(field):
        case "boolean":
            return _tag("input", {"type": "checkbox", **attributes, "checked": bool(typed)})
        case "select":
            options = [
                _tag("option", {"value": value, "selected": value == typed}, escape(label))
                for value, label in (("", ""), *choices(field))
            ]
            return _tag("select", attributes, "".join(options))
        case "textarea":
            return _tag("textarea", {**attributes, "rows": 6, "maxlength": max_length(field)}, escape(typed))
        case "number":
            limits: _Attributes = {"min": field.get("min"), "max": field.get("max"), "step": "any"}
        case "integer":
            kind = "number"
            # A browser counts its steps from the least value.
            least = None if (given := field.get("min")) is None else ceil(float(given))
            limits = {"min": least, "max": field.get("max"), "step": 1}
        case "date":
            days = {bound: day_limit(field.get(bound), today) for bound in ("min", "max")}
            limits = {bound: day.isoformat() for bound, day in days.items() if day}
        case _:
            limits = {"maxlength": max_length(field)}
    return _tag("input", {"type": kind, **attributes, **limits, "value": typed or None})
