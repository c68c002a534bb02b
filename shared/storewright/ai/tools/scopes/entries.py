"""Entries as the scopes name them: `{collection}/{id}`, perhaps after a locale, or a bare id."""

from dataclasses import dataclass

from storewright.ai.tools.scopes.workbench import Workbench
from storewright.content.fields.declarations import with_built_ins
from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.addresses import slug_from
from storewright.errors import ApiError
from storewright.jsontext import Json


@dataclass
class Entry:
    locale: str
    collection: str
    id: str
    # Those of the default locale, if it is not translated yet. Saving them starts its translation.
    values: Json

    @property
    def path(self) -> str:
        return f"{self.locale}/{self.collection}/{self.id}"

    @property
    def name(self) -> str:
        return f"{self.collection}/{self.id}"

    async def fields(self, bench: Workbench) -> list[FieldDeclaration]:
        schema = await bench.find(f"schemas/general/{self.name}") or await bench.find(
            f"schemas/{self.collection}"
        )
        return with_built_ins(schema["fields"] if schema else [])


async def find_entry(bench: Workbench, name: str, locale: str | None = None) -> Entry:
    *within, entry_id = name.strip("/").split("/")
    locales, locale = await bench.locales(), await bench.locale(within[0] if within[1:] else locale)
    active = bench.ctx.editor.get("activeTableId")
    found = []
    for collection in within[-1:] or dict.fromkeys(
        [*(row["key"] for row in await bench.collections()), "pages"]
    ):
        for source in dict.fromkeys((locale, locales[0])):
            if (values := await bench.find(f"{source}/{collection}/{entry_id}")) is not None:
                found.append(Entry(locale, collection, entry_id, values))
                break
    found = [entry for entry in found if entry.collection == active] or found
    if not found:
        raise ApiError("not_found", f'There is no "{name[:200]}". List the documents to see their ids.')
    if found[1:]:
        raise ApiError(
            "invalid", f"This id is ambiguous. Use one of: {', '.join(each.name for each in found)}."
        )
    return found[0]


def name_from(text: str) -> str:
    return slug_from(text) or "untitled"


async def free_id(bench: Workbench, collection: str, wanted: str) -> str:
    """`wanted`, or that with -2, -3…: what no entry has as its id or its slug, in any locale."""
    name, number = wanted, 1
    while True:
        is_taken = False
        for folder in (f"{locale}/{collection}" for locale in await bench.locales()):
            by_slug = await bench.ctx.store.list_page(folder, where={"slug": name}, limit=1, fields=["slug"])
            by_id = await bench.find(f"{folder}/{name}")
            if by_slug["documents"] or by_id is not None:
                is_taken = True
        if not is_taken:
            return name
        number += 1
        name = f"{wanted}-{number}"


async def require_collection(bench: Workbench, key: str) -> Json:
    rows = {"pages": {"key": "pages", "label": "Pages"}} | {
        row["key"]: row for row in await bench.collections()
    }
    if key not in rows:
        raise ApiError("not_found", f"The collections are: {', '.join(rows)}.")
    return rows[key]
