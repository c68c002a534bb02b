"""Creating, listing and deleting stores."""

import asyncio
import time
from typing import cast

from storewright.api.contracts import stores as routes
from storewright.api.contracts.stores import (
    DeletedStore,
    DeleteStoreBody,
    NewStoreBody,
    StoreList,
    StoreSummary,
    TokenHolder,
)
from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.content.documents.paths import DocPath
from storewright.content.guards.validation import judge_structure
from storewright.core.calls import Call, implements
from storewright.core.commits.draft import Draft
from storewright.core.commits.saving import document_writes
from storewright.core.editions.head import first_head
from storewright.core.files.records import store_file
from storewright.core.journal.change_set import ChangeSet
from storewright.core.sample.contents import sample_documents, sample_files
from storewright.core.space import STORES, Space, View
from storewright.core.starters.contents import Contents, starter_contents
from storewright.core.store_deletion import (
    QUIET_SECONDS,
    begin_deletion,
    erase_for_a_while,
    require_no_deletion,
)
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Contended, Put, Query, Write, get, scan

_SAMPLE_ROOT = "store/sample"


@implements(routes.CREATE)
async def create_store(call: Call, body: NewStoreBody) -> StoreSummary:
    exists = ApiError("conflict", f'The store "{body.store_id}" exists already. Choose another id.')
    await require_no_deletion(call, body.store_id)
    if await get(call.documents, STORES.key(body.store_id)):
        raise exists
    root = DocPath("store", body.store_id)
    summary = _root_values(body)
    judge_structure(root, None, summary, []).enforce(root)
    contents = await asyncio.to_thread(_contents, body, summary)
    documents = {DocPath.stored(path): values for path, values in contents.documents.items()}
    documents[root] = summary
    for name, content in contents.files.items():
        documents[DocPath("files", name)] = dict(await store_file(call.blobs, body.store_id, name, content))
    # Both environments in one commit, and no listed change: a store's beginning cannot be undone.
    writes: list[Write] = [Put(STORES.key(body.store_id), {"created": time.time()})]
    for space in Space.both(body.store_id):
        draft = Draft(call.documents, ChangeSet("creation", space, call.caller, "api"), call.catalogues)
        await draft.prepare(documents)
        for path, values in documents.items():
            await draft.stage(path, values)
        writes += [*await document_writes(draft), first_head(space)]
    try:
        await call.documents.commit(writes)
    except Contended:
        raise exists from None
    return _summary(body.store_id, documents[root])


@implements(routes.DELETE)
async def delete_store(call: Call, body: DeleteStoreBody) -> DeletedStore:
    if body.confirm != body.store_id:
        raise ApiError(
            "invalid", f'Nothing was deleted: "confirm" must be the store\'s id, "{body.store_id}".'
        )
    await begin_deletion(call.documents, body.store_id)
    again = await erase_for_a_while(call, body.store_id)
    now = time.time()
    is_erased = again is None or again > now
    free_at = (again or now) if is_erased else now + QUIET_SECONDS
    return {"storeId": body.store_id, "erased": is_erased, "idFreeAt": iso_time(free_at)}


@implements(routes.LIST)
async def list_stores(call: Call, body: Shape) -> StoreList:
    if call.caller.store_id:
        store_ids = [call.caller.store_id]
    else:
        records = scan(call.documents, Query(STORES))
        store_ids = [
            record.key.id async for record in records if not record.data.keys() & {"restoring", "deleting"}
        ]
    stores = []
    for store_id in store_ids:
        root = await View(call.documents, Space(store_id, "demo")).root()
        stores.append(_summary(store_id, root))
    return {"stores": stores}


def _summary(store_id: str, root: Json) -> StoreSummary:
    return cast(StoreSummary, {"storeId": store_id, **root})


@implements(routes.WHOAMI)
async def whoami(call: Call, body: Shape) -> TokenHolder:
    caller = call.caller
    rights = sorted(caller.capabilities)
    return {
        "subject": caller.subject,
        "role": caller.role,
        "capabilities": rights,
        "storeId": caller.store_id,
    }


def _root_values(body: NewStoreBody) -> Json:
    if body.sample and body.starter:
        raise ApiError("invalid", "Choose either the sample or a starter.")
    usual = sample_documents()[_SAMPLE_ROOT] if body.sample else {"name": body.store_id, "locales": ["en"]}
    return usual | body.model_dump(include={"name", "locales"}, exclude_none=True)


def _contents(body: NewStoreBody, root: Json) -> Contents:
    if not body.sample:
        return starter_contents(body.starter or "empty", root["name"], root["locales"])
    documents = sample_documents()
    del documents[_SAMPLE_ROOT]
    return Contents(documents, sample_files())
