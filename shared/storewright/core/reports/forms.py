"""Counts forms' entries. A value is shown only if the form itself offered it."""

from collections import Counter
from datetime import tzinfo

from storewright.api.contracts.commerce import FormEntry
from storewright.api.contracts.reports import FormsRow
from storewright.content.forms.answers import chosen_keys
from storewright.content.forms.records import FormDefinition
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.engine.form_state import FORM_INPUT
from storewright.core.render.page import render_page
from storewright.core.reports.periods import day_of
from storewright.core.space import View

_MAX_PAGES_RENDERED = 100


class FormCounts:
    def __init__(self, by: str, zone: tzinfo, site: View) -> None:
        self._by = by
        self._zone = zone
        self._site = site
        # By form, then by day or field, then by choice.
        self._counts: Counter[tuple[str, str, str | bool]] = Counter()
        self._definitions: dict[tuple[str, str], FormDefinition | None] = {}
        self._unknown = 0

    async def add(self, entry: FormEntry) -> None:
        if self._by == "choice":
            for key in await self._chosen_keys(entry):
                self._counts[entry["form"], key, entry["values"][key]] += 1
        else:
            self._counts[entry["form"], day_of(entry["at"], self._zone) if self._by == "day" else "", ""] += 1

    async def _chosen_keys(self, entry: FormEntry) -> list[str]:
        if "chosen" in entry:
            return entry["chosen"]
        # An entry of format 1 does not say which of its values were typed, so today's form has to offer them.
        place = (entry["page"], entry["form"])
        if place not in self._definitions and len(self._definitions) < _MAX_PAGES_RENDERED:
            page = await render_page(
                StoreReader(self._site), entry["page"], posted={FORM_INPUT: entry["form"]}
            )
            self._definitions[place] = page.received.definition if page.received else None
        if definition := self._definitions.get(place):
            return chosen_keys(definition, entry["values"])
        self._unknown += 1
        return []

    def rows(self) -> list[FormsRow]:
        rows = []
        for (form, within, choice), count in sorted(self._counts.items(), key=self._rank):
            row = FormsRow(form=form, entries=count)
            if self._by == "day":
                row["day"] = within
            elif self._by == "choice":
                row["field"] = within
                row["choice"] = choice
            rows.append(row)
        return rows

    def _rank(self, counted: tuple[tuple[str, str, str | bool], int]) -> tuple[str, str, int, str]:
        (form, within, choice), count = counted
        if self._by == "choice":
            return form, within, -count, str(choice)
        return within, "", -count, form

    def note(self) -> str | None:
        if not self._unknown:
            return None
        return f"Entries left out, since it is not known what their form offered: {self._unknown:,}."
