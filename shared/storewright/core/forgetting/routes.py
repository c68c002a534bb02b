"""The routes that list what has been deleted, and purge it."""

import logging
import time
from dataclasses import replace

from storewright.api.contracts import forgetting as routes
from storewright.api.contracts.forgetting import DeletedPage, DeletedThing, ListDeletedBody, PurgeBody, Purged
from storewright.api.cursors import Cursors
from storewright.clock import iso_time
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call, implements
from storewright.core.due.records import due_key, due_put
from storewright.core.forgetting.purge_plans import Purge, image_of, is_present, plan_purge
from storewright.core.forgetting.purging import carry_out
from storewright.core.forgetting.unnamed_blobs import Place, namings
from storewright.core.jobs.records import running_jobs
from storewright.core.journal.reading import read_revisions, time_of
from storewright.core.space import View
from storewright.core.stored import deletion_in
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.logs import log_event
from storewright.storage.records import Delete, Position, Query, Record, get, retrying

_LISTED_AT_ONCE = 50
_SHARERS_NAMED = 20
_TITLE_CHARACTERS = 120
# The request itself does the work. The tick takes over if it has not finished by then.
_TAKEN_OVER_SECONDS = 120
_NOT_REACHED = [
    "Chats that quoted it or had it attached, until they are deleted.",
    "Orders that sold it, stock counts, mail that was sent, and services' own state and logs.",
    "Other documents and files that quote it, such as an imported spreadsheet, and their history.",
    "Its path, with who changed it and when, which history still lists.",
    "Backups and copies of the store that were made earlier, and browsers' and CDNs' caches.",
    "On Google Cloud: the bucket's soft delete (7 days by default), and Firestore's recovery and backups.",
]
_log = logging.getLogger(__name__)


@implements(routes.LIST_DELETED)
async def list_deleted(call: Call, body: ListDeletedBody) -> DeletedPage:
    view = call.view(body)
    await view.root()
    cursors = Cursors("deleted")
    after = Position("", cursors.place(body.cursor, 1)[0]) if body.cursor else None
    query = Query(view.space.deletions, after=after, limit=_LISTED_AT_ONCE)
    while True:
        deletions = await call.documents.query(query)
        page = DeletedPage(deleted=await _deleted_among(call.view(body), deletions))
        if len(deletions) < _LISTED_AT_ONCE:
            return page
        if page["deleted"]:
            page["cursor"] = cursors.at(deletions[-1].key.id)
            return page
        query = replace(query, after=deletions[-1].position)


async def _deleted_among(view: View, deletions: list[Record]) -> list[DeletedThing]:
    wanted = [(DocPath.stored(record.key.id), deletion_in(record)["rev"]) for record in deletions]
    wanted = [(path, rev) for path, rev in wanted if path.is_content or path.folder == "files"]
    prod = view.in_env("prod")
    locales = await view.locales()
    families = {
        path: [path.in_locale(each) for each in locales] if path.is_content else [path] for path, _ in wanted
    }
    for each in (view, prod):
        members = [member for family in families.values() for member in family]
        await each.fetch([*map(each.space.document, members), *map(each.space.deletion, members)])
    lasts = await read_revisions(view, [(path, rev - 1) for path, rev in wanted])
    things = []
    for (path, _), last, revision in zip(wanted, lasts, await read_revisions(view, wanted), strict=True):
        if revision is None or "purged" in revision or await is_present(view, path):
            continue
        # An entry is listed once, and an image without its variants.
        deleted = [member for member in families[path] if await view.deletion(member)]
        if deleted[:1] == [path] and (path.is_content or not await image_of(view, path)):
            at = iso_time(await time_of(view, revision))
            things.append(DeletedThing(path=str(path), deleted=at, isLive=await is_present(prod, path)))
            if last and isinstance(title := (last["values"] or {}).get("title"), str):
                things[-1]["title"] = title[:_TITLE_CHARACTERS]
    return things


@implements(routes.PURGE)
async def purge(call: Call, body: PurgeBody) -> Purged:
    if not body.dry_run and body.confirmation is None:
        raise ApiError("invalid", 'A purge cannot be undone. Send "dryRun" first, then its "confirmation".')
    plan = await plan_purge(call.documents, body.store_id, body.path)
    # After the plan: until a publish ends, visitors get what prod's records no longer have.
    if any(job["kind"] != "import" for job in await running_jobs(call.documents, body.store_id)):
        raise ApiError("conflict", "A publish or an undo is running. Purge when it has ended.")
    confirmation = digest(body.store_id, plan["documents"])[:16]
    if not body.dry_run and body.confirmation != confirmation:
        raise ApiError(
            "conflict",
            f"This is not the confirmation for {plan['path']} as it is now. Make the dry run again.",
        )
    answer = await _described(call, body.store_id, plan)
    if body.dry_run:
        answer["confirmation"] = confirmation
    else:
        answer["finished"] = await _run(call, body.store_id, plan, confirmation)
    return answer


async def _described(call: Call, store_id: str, plan: Purge) -> Purged:
    paths = list(dict.fromkeys(document["path"] for document in plan["documents"]))
    going = dict(plan["blobs"])
    sharers: set[str] = set()
    if going:
        async for naming in namings(call.documents, store_id, Place()):
            if naming.blob in plan["blobs"] and naming.path not in paths:
                going.pop(naming.blob, None)
                sharers.add(naming.path)
    return Purged(
        paths=paths,
        revisions=sum(document["rev"] for document in plan["documents"]),
        bytes=sum(going.values()),
        sharedWith=sorted(sharers)[:_SHARERS_NAMED],
        notReached=_NOT_REACHED,
    )


async def _run(call: Call, store_id: str, plan: Purge, name: str) -> bool:
    key = due_key("purge", store_id, name)

    async def note() -> None:
        earlier = await get(call.documents, key)
        # An interrupted purge has emptied the revisions that named its blobs.
        plan["blobs"] |= earlier.data["args"]["blobs"] if earlier else {}
        at = time.time() + _TAKEN_OVER_SECONDS
        await call.documents.commit([due_put("purge", store_id, at, dict(plan), name, earlier)])

    async def end() -> None:
        if record := await get(call.documents, key):
            await call.documents.commit([Delete(record)])

    await retrying(note)
    log_event("purge", storeId=store_id, subject=call.caller.subject, documents=len(plan["documents"]))
    try:
        await carry_out(call, store_id, plan, time.time())
        await retrying(end)
    except ApiError as error:
        _log.warning("A purge in %s is left to the tick: %s", store_id, error.message)
        return False
    return True
