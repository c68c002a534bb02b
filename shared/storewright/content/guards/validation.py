"""What each kind of document must look like to be stored."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from storewright.content.commerce.products import PRODUCTS, price_problems, price_warnings, sku_warnings
from storewright.content.documents.keys import pick, value_at
from storewright.content.documents.paths import LAYOUT, LOCALE, DocPath
from storewright.content.fields.declarations import (
    built_in_problems,
    declaration_problems,
    outline,
    with_built_ins,
)
from storewright.content.fields.markup import markup_problems
from storewright.content.fields.placements import placement_faults
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.typed import Elements, typed_values
from storewright.content.fields.values import ValueCheck
from storewright.content.routing.addresses import slug_of
from storewright.content.routing.slugs import slug_problems
from storewright.content.settings.site import setup_problems
from storewright.content.templates.check import template_problems
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.errors import ApiError
from storewright.jsontext import Json, same

MAX_LOCALES = 30
NO_LONGER_DECLARED = "No longer declared (stored values are kept): "
_SHOWN = 8


class NotValid(ApiError):
    """A refusal that keeps each of its problems apart, so that a form can show them by field."""

    def __init__(self, path: DocPath, problems: list[str]) -> None:
        super().__init__("invalid", f"{path} was not saved: {_listed(problems)}.")
        self.problems = problems


@dataclass
class Verdict:
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def enforce(self, path: DocPath) -> None:
        if self.problems:
            raise NotValid(path, self.problems)


@dataclass
class _Faults:
    """What is wrong with a set of values, each by its dotted key."""

    problems: dict[str, str]
    warnings: dict[str, str]
    undeclared: list[str]

    @classmethod
    def of(
        cls, values: Json, fields: list[FieldDeclaration], elements: Elements, *, require: bool
    ) -> "_Faults":
        check = ValueCheck(require).run(values, fields)
        typed = list(typed_values(values, fields, elements))
        problems, warnings = placement_faults(typed, elements, require=require)
        return cls(markup_problems(typed) | problems | check.problems, warnings, check.undeclared)

    def since(self, old: "_Faults", before: Json, after: Json) -> Verdict:
        """Judges these faults. One that was there already, as after a schema change, only warns."""
        verdict = Verdict()
        inherited = []
        for key, message in self.problems.items():
            if before and key in old.problems and _is_unchanged(key, before, after):
                inherited.append(message)
            else:
                verdict.problems.append(message)
        if inherited:
            verdict.warnings.append(f"Still to fix: {_listed(inherited)}.")
        if new := [message for key, message in self.warnings.items() if message != old.warnings.get(key)]:
            verdict.warnings.append(f"{_listed(new)}.")
        return verdict


def _is_unchanged(key: str, before: Json, after: Json) -> bool:
    segments = key.split(".")
    return same(value_at(before, segments), value_at(after, segments))


def judge_entry(
    path: DocPath,
    before: Json | None,
    after: Json,
    fields: list[FieldDeclaration] | None,
    locales: list[str],
    elements: Elements,
) -> Verdict:
    declared = with_built_ins(fields or [])

    def faults_of(values: Json) -> _Faults:
        return _Faults.of(values, declared, elements, require=values.get("status") != "draft")

    old = faults_of(before or {})
    new = faults_of(after)
    if path.collection == PRODUCTS:
        old.problems |= price_problems(before or {})
        new.problems |= price_problems(after)
    verdict = new.since(old, before or {}, after)
    if path.collection == PRODUCTS:
        verdict.warnings += price_warnings(before, after) + sku_warnings(after)
    known = set(old.undeclared)
    if fields is None and before is None:
        verdict.warnings.append(f'"{path.collection}" has no schema; declare its fields with writeSchema.')
    elif fields is not None and (undeclared := [key for key in new.undeclared if key not in known]):
        verdict.warnings.append(f"Kept, but not declared in the schema: {_listed(undeclared)}.")
    if after.get("status") == "scheduled" and not after.get("publishAt"):
        verdict.problems.append('a scheduled entry needs "publishAt"')
    if before is None or slug_of(path.id, before) != slug_of(path.id, after):
        verdict.problems += slug_problems(path, slug_of(path.id, after), locales)
    return verdict


def judge_structure(
    path: DocPath, before: Json | None, after: Json, locales: list[str], elements: Elements | None = None
) -> Verdict:
    """Judges a document that is no entry. `elements` are those that its values place."""
    verdict = Verdict(list(_structure_problems(path, after, locales)))
    if verdict.problems:
        return verdict
    if path.folder == "schemas" and before:
        return _judge_new_fields(before, after)
    if path.folder == "elements":
        return _judge_sample(before or {}, after, {**(elements or {}), path.id: after.get("fields", [])})
    if path.folder == "setup":
        old = _faults_of_setting(before or {}, elements or {})
        new = _faults_of_setting(after, elements or {})
        return new.since(old, before or {}, after)
    return verdict


def _faults_of_setting(values: Json, elements: Elements) -> _Faults:
    problems, warnings = placement_faults(typed_values(values, [], {}), elements, require=True)
    return _Faults(problems, warnings, [])


def _judge_new_fields(before: Json, after: Json) -> Verdict:
    verdict = Verdict()
    old = outline(before["fields"])
    new = outline(after["fields"])
    if before.get("locked") and after.get("locked") and old != new:
        verdict.problems.append(
            f"its structure is locked, and this changes {_listed(sorted({key for key, _ in old ^ new}))}. "
            'If the person agrees, send "locked": false'
        )
    if removed := sorted({key for key, _ in old} - {key for key, _ in new}):
        verdict.warnings.append(f"{NO_LONGER_DECLARED}{_listed(removed)}.")
    return verdict


def _judge_sample(before: Json, after: Json, elements: Elements) -> Verdict:
    """Judges an element's sample. Both are held against the new fields, so changing only those warns."""
    declared: list[FieldDeclaration] = [
        {"key": "sample", "kind": "object", "fields": after.get("fields", [])}
    ]
    old = _Faults.of(pick(before, ["sample"]), declared, elements, require=False)
    new = _Faults.of(pick(after, ["sample"]), declared, elements, require=False)
    verdict = new.since(old, before, after)
    if new.undeclared:
        verdict.warnings.append(f"Kept, but not among the element's fields: {_listed(new.undeclared)}.")
    return verdict


def _listed(items: list[str]) -> str:
    more = f"; and {len(items) - _SHOWN} more" if len(items) > _SHOWN else ""
    return "; ".join(item.rstrip(".") for item in items[:_SHOWN]) + more


def _structure_problems(path: DocPath, values: Json, locales: list[str]) -> Iterator[str]:
    if path.folder == "store":
        yield from _root_problems(values)
    elif path.folder == "setup":
        if path.id == "elements":
            yield from _not_text(values, "js", "css")
        yield from setup_problems(path, values, locales)
    elif path.folder == "schemas":
        if problems := list(declaration_problems(values.get("fields"))):
            yield from problems
        else:
            yield from built_in_problems(values["fields"])
        if not isinstance(values.get("locked") or False, bool):
            yield '"locked" must be true or false'
    elif path.folder == "templates/store":
        yield from _store_template_problems(values)
    elif path.folder in ("templates/web", "elements"):
        yield from declaration_problems(values.get("fields", []))
        is_layout = path == DocPath("templates/web", LAYOUT)
        if problems := _not_text(values, "html", "css", "js", "name"):
            yield from problems
        else:
            yield from template_problems(values.get("html", ""), values.get("css", ""), layout=is_layout)


def _not_text(values: Json, *keys: str) -> list[str]:
    return [f'"{key}" must be text' for key in keys if not isinstance(values.get(key, ""), str)]


def _store_template_problems(values: Json) -> Iterator[str]:
    if not isinstance(values.get("sample", {}), dict):
        yield '"sample" must be an object of the values that the template shows'
    if problems := _not_text(values, "data", "subject", "name"):
        yield from problems
        return
    for key in ("data", "subject"):
        for error in compile_template(values.get(key, "")).errors:
            yield f"{key} {error}"


def _root_problems(values: Json) -> Iterator[str]:
    if not isinstance(values.get("name"), str) or not values["name"].strip():
        yield '"name" must be text'
    locales = values.get("locales")
    if (
        not isinstance(locales, list)
        or not 0 < len(locales) <= MAX_LOCALES
        or not all(isinstance(locale, str) and LOCALE.fullmatch(locale) for locale in locales)
        or len(set(locales)) < len(locales)
    ):
        yield f'"locales" must list 1 to {MAX_LOCALES} distinct language tags, such as ["en", "pt-BR"]'
