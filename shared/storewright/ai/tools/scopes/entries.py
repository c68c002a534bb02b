"""Entries as the scopes name them: `{collection}/{id}`, perhaps after a locale, or a bare id."""

from dataclasses import dataclass

from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.content.fields.declarations import with_built_ins
from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.addresses import slug_from
from storewright.content.routing.records import RegistryRow
from storewright.errors import ApiError
from storewright.jsontext import Json


@dataclass
class ScopedEntry:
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

    async def fields(self, buffer: DocumentBuffer) -> list[FieldDeclaration]:
        own = await buffer.find(f"schemas/general/{self.name}")
        schema = own or await buffer.find(f"schemas/{self.collection}")
        return with_built_ins(schema["fields"] if schema else [])


async def find_entry(buffer: DocumentBuffer, name: str, locale: str | None = None) -> ScopedEntry:
    """The entry of this name. A bare id is looked for in every collection, and the open one wins."""
    *within, entry_id = name.strip("/").split("/")
    if len(within) > 1:
        locale = within[0]
    locale = await buffer.locale(locale)
    if within:
        collections = [within[-1]]
    else:
        registered = [row["key"] for row in await buffer.collections()]
        collections = list(dict.fromkeys([*registered, "pages"]))
    found = []
    for collection in collections:
        values = await buffer.find(f"{locale}/{collection}/{entry_id}")
        if values is None:
            values = await buffer.find(f"{await buffer.default_locale()}/{collection}/{entry_id}")
        if values is not None:
            found.append(ScopedEntry(locale, collection, entry_id, values))
    active = buffer.ctx.editor.get("activeTableId")
    found = [entry for entry in found if entry.collection == active] or found
    if not found:
        raise ApiError("not_found", f'There is no "{name[:200]}". List the documents to see their ids.')
    if len(found) > 1:
        raise ApiError(
            "invalid", f"This id is ambiguous. Use one of: {', '.join(each.name for each in found)}."
        )
    return found[0]


def name_from(text: str) -> str:
    return slug_from(text) or "untitled"


async def free_id(buffer: DocumentBuffer, collection: str, wanted: str) -> str:
    """Returns `wanted`, or that with -2, -3…: what no entry has as its id or its slug, in any locale."""
    name = wanted
    number = 1
    while True:
        is_taken = False
        for folder in (f"{locale}/{collection}" for locale in await buffer.locales()):
            by_slug = await buffer.ctx.store.list_page(folder, where={"slug": name}, limit=1, fields=["slug"])
            by_id = await buffer.find(f"{folder}/{name}")
            if by_slug["documents"] or by_id is not None:
                is_taken = True
        if not is_taken:
            return name
        number += 1
        name = f"{wanted}-{number}"


async def require_collection(buffer: DocumentBuffer, key: str) -> RegistryRow:
    rows: dict[str, RegistryRow] = {"pages": {"key": "pages", "label": "Pages"}}
    rows |= {row["key"]: row for row in await buffer.collections()}
    if key not in rows:
        raise ApiError("not_found", f"The collections are: {', '.join(rows)}.")
    return rows[key]
