"""The audit: signs that a store will be hard to edit, each with its evidence. It passes no verdict."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.typed import Typed, is_placement, is_rich_text, typed_values
from storewright.content.review.code import code_signals
from storewright.content.review.collection import Columns
from storewright.content.review.design import design_facts, design_signals
from storewright.content.review.json_ld import stale_json_ld
from storewright.content.review.outline import Finding, Outline, ReviewedEntry, Tally, line_of, named
from storewright.content.review.records import AuditFacts, ElementUses
from storewright.content.review.structure import structure_signals
from storewright.content.review.units import CLASS_ATTRIBUTE, Unit
from storewright.content.review.wording import translation_uses, wording_signals
from storewright.content.routing.records import groups_of
from storewright.jsontext import Json

_FACTS_SHOWN = 60
_Fact = TypeVar("_Fact")


class Audit:
    """One audit of a store. Give `family` every entry, then call `conclude`."""

    def __init__(self, outline: Outline, units: Sequence[Unit]) -> None:
        self._outline = outline
        self._units = units
        self._web_units = [unit for unit in units if not unit.path.startswith("templates/store/")]
        self._elements = {
            unit.path.removeprefix("elements/"): unit.fields
            for unit in units
            if unit.path.startswith("elements/")
        }
        self._styled_classes = {name for unit in units for rule in unit.rules for name in rule.classes}
        self._content_classes: set[str] = set()
        self._columns: dict[str, Columns] = {}
        self._placements: defaultdict[str, Tally] = defaultdict(Tally)

    def family(self, entries: Sequence[ReviewedEntry]) -> Iterator[Finding]:
        """Audits one entry in each of its locales."""
        schema = self._outline.schema_of(*entries[0].path.schema_ids)
        if schema.path not in self._columns:
            self._columns[schema.path] = Columns(self._outline, schema)
        yield from self._columns[schema.path].family(entries)
        for entry in entries:
            yield from stale_json_ld(entry, schema.fields, self._outline.routing)
        yield from self._contents({str(path): values for path, values in entries}, schema.fields)

    def _contents(self, documents: dict[str, Json], fields: list[FieldDeclaration]) -> Iterator[Finding]:
        placed: dict[str, str] = {}
        for path, values in documents.items():
            for typed in typed_values(values, fields, self._elements):
                if not isinstance(value := typed.value, dict):
                    continue
                if is_placement(value):
                    placed.setdefault(value["id"], path)
                    if value["id"] not in self._elements:
                        yield _absent_element(path, value["id"], typed.key)
                elif is_rich_text(value) and "class" in (source := str(value.get("value"))):
                    names = (
                        name for found in CLASS_ATTRIBUTE.findall(source) for name in "".join(found).split()
                    )
                    self._content_classes |= self._styled_classes.intersection(names)
                elif kind_of(typed.field).is_picture:
                    yield from self._image(path, typed)
        for element in placed.keys() & self._elements.keys():
            self._placements[element].add(placed[element])

    def _image(self, path: str, typed: Typed) -> Iterator[Finding]:
        key, image, field = typed
        if not (source := line_of(image.get("src"))) or source.lower().endswith(".svg"):
            return
        variants = field.get("variants") if field else None
        if lacking := [each["key"] for each in variants or [] if not image.get(each["key"])]:
            label = f"The image lacks the declared size(s) {named(lacking)}."
            yield Finding("images.missingVariant", path, label, key)

    def conclude(self) -> Iterator[Finding]:
        outline = self._outline
        units = self._units
        yield from self._contents({"setup/web": outline.setting("web")}, [])
        for columns in self._columns.values():
            yield from columns.conclude()
        on_offer = {unit.path for unit in units if unit.is_section}
        for element, uses in self._element_uses().items():
            if not any(uses.values()) and f"elements/{element}" not in on_offer:
                yield Finding("elements.unused", f"elements/{element}", "No document or template places it.")
        for unit in units:
            yield from (
                _absent_element(unit.path, name, "html") for name in unit.placed - self._elements.keys()
            )
        yield from structure_signals(outline, units)
        yield from wording_signals(outline, units)
        yield from design_signals(outline.setting("design"), self._web_units)
        yield from code_signals(self._web_units, self._content_classes)

    def _element_uses(self) -> dict[str, ElementUses]:
        return {
            element: {
                "documents": self._placements[element].count,
                "templates": sum(1 for unit in self._units if element in unit.placed),
            }
            for element in self._elements
        }

    def facts(self) -> AuditFacts:
        """What is worth knowing whether or not it is a fault. Each map and list is cut short."""
        outline = self._outline
        groups = {
            group["id"]: len(outline.collections_in(group["id"]))
            for group in groups_of(outline.setting("data"))
        }
        locked = [schema_id for schema_id, schema in outline.schemas.items() if schema.get("locked")]
        return {
            "elements": _cut_short(self._element_uses()),
            "translations": _cut_short(translation_uses(outline, self._units)),
            "groups": _cut_short(groups),
            "lockedSchemas": locked[:_FACTS_SHOWN],
            "design": design_facts(outline.setting("design"), self._web_units),
        }


def _cut_short(facts: dict[str, _Fact]) -> dict[str, _Fact]:
    return {key[:64]: fact for key, fact in islice(facts.items(), _FACTS_SHOWN)}


def _absent_element(path: str, element: str, key: str) -> Finding:
    return Finding(
        "elements.missing", path, f"It places elements/{element[:130]}, which does not exist.", key
    )
