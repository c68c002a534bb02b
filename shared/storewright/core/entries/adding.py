"""Makes an entry, empty or as a copy, under an id that nothing has or had."""

import secrets

from storewright.api.contracts import entries as routes
from storewright.api.contracts.entries import AddedEntry, AddEntryBody, MadeSlug, SlugBody
from storewright.content.commerce.products import PRODUCTS, variants_of
from storewright.content.documents.paths import DocPath
from storewright.content.documents.status import rescheduled
from storewright.content.fields.declarations import ORIGIN, SCHEMA_STAMP
from storewright.content.routing.addresses import slug_from
from storewright.content.routing.slugs import slug_problems
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.locales import documents_of
from storewright.core.commits.originals import as_read
from storewright.core.commits.slugs import slug_writes
from storewright.core.documents.staging import stage_edit
from storewright.core.space import missing_document
from storewright.errors import ApiError
from storewright.jsontext import Json

_NUMBERS_TRIED = 20
_NOT_COPIED = ("slug", ORIGIN, SCHEMA_STAMP)


@implements(routes.MAKE_SLUG)
async def make_slug(call: Call, body: SlugBody) -> MadeSlug:
    return {"slug": slug_from(body.text)}


@implements(routes.ADD_ENTRY)
async def add(call: Call, body: AddEntryBody) -> AddedEntry:
    async def plan(draft: Draft) -> AddedEntry:
        folder = await draft.folder(f"{body.locale or await draft.default_locale()}/{body.collection}")
        path = await _free_path(draft, folder, slug_from(body.title) or "entry")
        if body.copy_of is None:
            await _stage(draft, path, {"title": body.title, "status": "draft"})
        else:
            await _stage_copy(draft, await draft.path(f"{folder}/{body.copy_of}"), path, body.title)
        return AddedEntry(path=str(path), id=path.id, changeId=draft.change.id)

    return await commit_request(call, body, plan, "add")


async def _stage(draft: Draft, path: DocPath, values: Json) -> None:
    await stage_edit(draft, path, lambda *_: values, [])


async def _free_path(draft: Draft, folder: str, name: str) -> DocPath:
    for candidate in (name, *(f"{name}-{number}" for number in range(2, _NUMBERS_TRIED))):
        path = await draft.path(f"{folder}/{candidate}")
        if not path.is_content:
            raise ApiError("invalid", '"locale" must be one of the store\'s languages.')
        if await _is_free(draft, path):
            return path
    return DocPath(folder, f"{name}-{secrets.token_hex(4)}")


async def _is_free(draft: Draft, path: DocPath) -> bool:
    """A deleted entry keeps its id, since its translations, stock and history would join the new one."""
    locales = await draft.locales()
    paths = [path.in_locale(locale) for locale in locales]
    if any(slug_problems(path, path.id, locales)) or await draft.has_had(*paths):
        return False
    try:
        await slug_writes(draft, {each: {} for each in paths})
    except ApiError as refusal:
        if "holder" not in refusal.details:
            raise
        return False
    return True


async def _stage_copy(draft: Draft, source: DocPath, path: DocPath, title: str) -> None:
    documents = await documents_of(draft, source)
    if source not in documents:
        raise missing_document(source)
    for folder in ("schemas", "templates/web"):
        if own := await draft.values(DocPath(folder, source.schema_ids[0])):
            await _stage(draft, DocPath(folder, path.schema_ids[0]), own)
    for each, stored in documents.items():
        values = await as_read(draft, each, stored)
        # A translation that begins with its entry's status follows it from then on.
        copy = {key: value for key, value in rescheduled(values, {}).items() if key not in _NOT_COPIED}
        copy["status"] = "draft"
        if each == source:
            copy["title"] = title
        if path.collection == PRODUCTS and (variants := variants_of(copy)):
            # One SKU in two products would be one item to a warehouse.
            copy["variants"] = [row | {"sku": f"{path.id}-{place}"} for place, row in enumerate(variants, 1)]
        await _stage(draft, path.in_locale(each.locale), copy)
