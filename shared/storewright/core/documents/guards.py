"""What a direct write of a document must pass, whoever sends it."""

import asyncio
from contextlib import suppress

from storewright.content.documents.paths import DocPath
from storewright.content.fields.placements import placed_ids
from storewright.content.fields.typed import Elements
from storewright.content.fields.unshown import rich_text_warnings
from storewright.content.guards.validation import judge_entry, judge_structure
from storewright.core.commits.draft import Draft
from storewright.core.documents.entry_settings import entry_setting_warnings
from storewright.core.documents.setting_checks import check_settings
from storewright.errors import ApiError
from storewright.jsontext import Json

MAX_PLACED_ELEMENTS = 200
_ADDRESS_REGISTRIES = ("slugs", "redirects")


def refuse_registry(text: str, store_id: str) -> None:
    if text.strip("/").removeprefix(f"store/{store_id}/").partition("/")[0] in _ADDRESS_REGISTRIES:
        raise ApiError(
            "forbidden",
            'The registry of addresses is not written directly. To move a page, change its "slug"; '
            "otherwise use setRedirect or retireFormerUrl.",
        )


async def validate(draft: Draft, path: DocPath, before: Json | None, after: Json | None) -> list[str]:
    """Raises if the change may not be saved. Returns its warnings."""
    if after is None:
        return []
    if path.folder == "files":
        raise ApiError("forbidden", "A file's record describes its bytes, and cannot be written directly.")
    if path.folder == "services":
        raise ApiError("forbidden", "A service is written with writeService, which checks it.")
    locales = [] if path == draft.space.root else await draft.locales()
    warnings = await check_settings(draft, path, before, after)
    elements = await _placed_elements(draft, after)
    if path.is_content:
        verdict = judge_entry(path, before, after, await draft.fields(path), locales, elements)
        warnings += await entry_setting_warnings(draft, path, before or {}, after)
    else:
        # Parsing a large template takes long enough to stall every other request.
        verdict = await asyncio.to_thread(judge_structure, path, before, after, locales, elements)
    verdict.enforce(path)
    return verdict.warnings + warnings + rich_text_warnings(before, after)


async def _placed_elements(draft: Draft, values: Json) -> Elements:
    """One read for all the distinct elements that these values place."""
    ids = placed_ids(values)
    if len(ids) > MAX_PLACED_ELEMENTS:
        raise ApiError("too_large", f"A document places at most {MAX_PLACED_ELEMENTS} different elements.")
    paths: dict[str, DocPath] = {}
    for element_id in ids:
        with suppress(ApiError):
            paths[element_id] = await draft.path(f"elements/{element_id}")
    await draft.fetch(map(draft.space.document, paths.values()))
    found = {element_id: await draft.values(path) for element_id, path in paths.items()}
    return {key: element.get("fields", []) for key, element in found.items() if element is not None}
