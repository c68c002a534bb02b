"""The routes that say which forms have entries, and export them for a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, tzinfo
from typing import cast

from storewright.api.contracts import form_entries
from storewright.api.contracts.commerce import FormEntry
from storewright.api.contracts.form_entries import (
    MAX_COLUMNS,
    ExportedFormEntries,
    ExportFormEntriesBody,
    FormsBody,
    ReceivingForm,
    ReceivingForms,
)
from storewright.api.cursors import Cursors
from storewright.content.spreadsheets import as_text
from storewright.core.calls import Call, implements
from storewright.core.form_entries import customer_shelf
from storewright.errors import ApiError
from storewright.storage.records import Position, Query

_MOST_FORMS = 200
_EXPORTED_AT_ONCE = 200
# No field's key has a space, so none has one of these names.
_OWN_COLUMNS = ("received at", "form name", "sent from", "in language")


@implements(form_entries.LIST_FORMS)
async def list_forms(call: Call, body: FormsBody) -> ReceivingForms:
    view = call.view(body)
    await view.root()
    by_form = Query(customer_shelf(view.space, "forms"), "formAt", low="0", limit=1)
    forms: list[ReceivingForm] = []
    while len(forms) < _MOST_FORMS and (first := await call.documents.query(by_form)):
        name = cast(FormEntry, first[0].data)["form"]
        its_entries = by_form.starting_with(f"{name} ")
        forms.append({"form": name, "entries": await call.documents.count(its_entries)})
        by_form = replace(by_form, low=its_entries.high)
    return {"forms": forms}


@implements(form_entries.EXPORT_ENTRIES)
async def export_entries(call: Call, body: ExportFormEntriesBody) -> ExportedFormEntries:
    view = call.view(body)
    await view.root()
    cursors = Cursors("forms", body.env, body.form)
    after = Position(*cursors.place(body.cursor, 2)) if body.cursor else None
    query = Query(customer_shelf(view.space, "forms"), "at", after=after, limit=_EXPORTED_AT_ONCE)
    if body.form:
        query = replace(query, field="formAt").starting_with(f"{body.form} ")
    records = await call.documents.query(query)
    entries = [cast(FormEntry, record.data) for record in records]
    fields = list(dict.fromkeys([*body.fields, *(key for entry in entries for key in entry["values"])]))
    if len(fields) > MAX_COLUMNS:
        raise ApiError("too_large", "These forms have too many fields for one file. Export them one by one.")
    zone = await view.time_zone()
    answer: ExportedFormEntries = {
        "header": _lines([[*_OWN_COLUMNS, *map(as_text, fields)]]),
        "csv": _lines(_row(entry, fields, zone) for entry in entries),
        "fields": fields,
    }
    if len(records) == _EXPORTED_AT_ONCE:
        answer["cursor"] = cursors.at(*records[-1].position)
    return answer


def _row(entry: FormEntry, fields: list[str], zone: tzinfo) -> list[str]:
    received = datetime.fromisoformat(entry["at"]).astimezone(zone).strftime("%Y-%m-%d %H:%M:%S")
    answers = [_cell(entry["values"].get(key, "")) for key in fields]
    return [received, entry["form"], as_text(entry["page"]), entry["locale"], *answers]


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value) if isinstance(value, str) else str(value)


def _lines(rows: Iterable[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()
