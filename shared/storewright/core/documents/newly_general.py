"""What a schema does to translations when it makes a field general."""

from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import declarations
from storewright.content.fields.general import unshareable, with_general
from storewright.content.fields.records import FieldDeclaration
from storewright.core.commits.draft import Draft
from storewright.core.commits.entry_scan import first_few, scan_entries
from storewright.jsontext import same


async def newly_general(draft: Draft, schema: DocPath) -> list[str]:
    """Warns of the translations whose own values a staged schema puts out of sight. It rewrites none."""
    if schema.folder != "schemas" or (after := await draft.values(schema)) is None:
        return []
    fields: list[FieldDeclaration] = after["fields"]
    warnings = [
        f'"{key}" is not shared: its list\'s rows need a "key", "id" or "sku" to be matched by.'
        for key in unshareable(fields)
    ]
    earlier = (await draft.stored(schema) or {}).get("fields", [])
    if not _general_keys(fields) - _general_keys(earlier):
        return warnings
    default, *others = await draft.locales()
    collection, _, only = schema.id.removeprefix("general/").partition("/")
    differing: list[DocPath] = []
    async for view, path in scan_entries(draft, others, collection):
        original = await view.stored(path.in_locale(default))
        if only:
            uses_it = path.id == only
        else:
            uses_it = await view.stored(DocPath("schemas", path.schema_ids[0])) is None
        if original is None or not uses_it:
            continue
        for translation in map(path.in_locale, others):
            if (values := await view.stored(translation)) is not None:
                shown = with_general(values, original, earlier)
                if not same(shown, with_general(shown, original, fields)):
                    differing.append(translation)
    if differing:
        warnings.append(
            f'What is now general differed in {first_few(differing)}. The "{default}" value holds.'
        )
    return warnings


def _general_keys(fields: list[FieldDeclaration]) -> set[str]:
    return {key for key, field in declarations(fields) if field.get("general")}
