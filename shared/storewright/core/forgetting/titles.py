"""Takes their makers' titles from the changes that touched a purged document, which those may quote."""

from functools import partial

from storewright.content.documents.paths import DocPath
from storewright.core.journal.records import change_shelf, header_in, header_put, revision_in, revision_key
from storewright.core.space import Space
from storewright.storage.records import DocumentStore, Query, get, retrying, scan


async def remove_titles(documents: DocumentStore, space: Space, path: DocPath) -> None:
    async def remove(change_id: str) -> None:
        record = await get(documents, change_shelf(space.store_id).key(change_id))
        # A title that quotes another is the product's own words.
        if record and record.data.get("title") and "quotes" not in record.data:
            await documents.commit([header_put(record.key, {**header_in(record), "title": ""}, record)])

    revisions = Query(revision_key(space, path, 0).shelf).starting_with(f"{path}\t")
    purged = {
        revision_in(each)["changeId"] async for each in scan(documents, revisions) if "purged" in each.data
    }
    for change_id in purged:
        await retrying(partial(remove, change_id))
