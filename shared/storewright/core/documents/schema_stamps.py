"""An entry that has a schema of its own names it, in every locale, under `SCHEMA_STAMP`."""

from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.core.commits.draft import Draft
from storewright.jsontext import Json


async def stamped(draft: Draft, path: DocPath, values: Json) -> Json:
    """The entry's values, naming its own schema exactly if it has one."""
    own = path.schema_ids[0]
    if await draft.values(DocPath("schemas", own)) is not None:
        return values | {SCHEMA_STAMP: own}
    if _is_stamp(values.get(SCHEMA_STAMP)):
        return {key: value for key, value in values.items() if key != SCHEMA_STAMP}
    return values


def _is_stamp(value: object) -> bool:
    return isinstance(value, str) and value.startswith("general/")


async def restamp(draft: Draft, schema: DocPath) -> list[DocPath]:
    """Stamps an entry in every locale, after a write of its own schema. Returns what changed."""
    if schema.folder != "schemas" or not schema.id.startswith("general/"):
        return []
    _, collection, entry_id = schema.id.split("/")
    entries = [DocPath(f"{locale}/{collection}", entry_id) for locale in await draft.locales()]
    await draft.prepare(entries)
    for entry in entries:
        if (values := await draft.values(entry)) is not None:
            await draft.stage(entry, await stamped(draft, entry, values))
    return [entry for entry in entries if entry in draft.changed]
