"""Webflow's CSV of a collection: a table with a few columns of Webflow's own."""

from storewright.content.importing.cells import stated_flag
from storewright.content.importing.plan import Plan
from storewright.content.importing.sheets import SheetOptions, read_sheet
from storewright.content.importing.tables import Spreadsheet, column_key

COLUMNS = {"collectionid", "localeid", "itemid"}
_HIDING = ("draft", "archived")
# No heading has this key.
_STATUS = " status"


def is_webflow(table: Spreadsheet) -> bool:
    return {"slug", "collectionid", "itemid"} <= table.names.keys()


def _says_yes(cell: str) -> bool:
    """A spreadsheet rewrites "true" in its own language, and a word that is unknown must not publish."""
    return bool(cell) and stated_flag(cell) is not False


def read_webflow(table: Spreadsheet, options: SheetOptions) -> Plan:
    mapping = dict(options.mapping)
    mapped = set(map(column_key, mapping))
    if "name" in table.names.keys() - mapped and "title" not in {*mapping.values(), *table.names}:
        mapping[table.names["name"]] = "title"
    names = {
        key: name for key, name in table.names.items() if key in mapped or key not in {*COLUMNS, *_HIDING}
    }
    if table.names.keys() & _HIDING and "status" not in mapping.values():
        names[_STATUS] = _STATUS
        mapping[_STATUS] = "status"
    rows = []
    for line, cells in table.rows:
        is_hidden = any(_says_yes(cells.get(key, "")) for key in _HIDING)
        rows.append((line, cells | {_STATUS: "draft" if is_hidden else "published"}))
    plan = read_sheet(Spreadsheet(names, rows), options._replace(mapping=mapping, is_export=True))
    plan.format = "webflow"
    for line, cells in table.rows:
        for key in sorted(COLUMNS - mapped):
            if cells.get(key):
                plan.leave_out(f'The column "{table.names[key]}"', line, cells[key])
        if _says_yes(cells.get("archived", "")):
            plan.change("Statuses that become drafts", line, "archived", "draft")
    return plan
