"""The live site's editions: one for each change to it, and the one that came with the store."""

import asyncio

from storewright.api.contracts import restoring as routes
from storewright.api.contracts.restoring import START, Edition, EditionPage, ListEditionsBody
from storewright.api.cursors import Cursors
from storewright.clock import iso_time
from storewright.core.calls import Call, implements
from storewright.core.history.earlier_formats import index_headers
from storewright.core.history.samples import Sample
from storewright.core.history.titles import Titles
from storewright.core.jobs.records import running_jobs
from storewright.core.journal.records import change_shelf, header_in
from storewright.core.space import missing_store
from storewright.storage.records import Position, Query, Record


@implements(routes.LIST_EDITIONS)
async def list_editions(call: Call, body: ListEditionsBody) -> EditionPage:
    demo = call.view(body, "demo")
    if (root := await demo.document(demo.space.root)) is None:
        raise missing_store(body.store_id)
    await index_headers(call.documents, body.store_id)
    cursors = Cursors("editions")
    after = Position(*cursors.place(body.cursor, 2)) if body.cursor else None
    # Visitors have seen nothing of an unfinished job.
    unfinished = {job["changeId"] for job in await running_jobs(call.documents, body.store_id)}
    limit = body.limit + len(unfinished)
    query = Query(change_shelf(body.store_id), "edition", descending=True, after=after, limit=limit)
    headers = [record for record in await call.documents.query(query) if record.key.id not in unfinished]

    async def edition(record: Record) -> Edition:
        header = header_in(record)
        return Edition(
            id=record.key.id,
            title=await Titles(demo).of(await Sample.of(demo, record)),
            at=iso_time(header["at"]),
            subject=header["subject"],
            via=header["via"],
        )

    shown = headers[: body.limit]
    page = EditionPage(editions=await asyncio.gather(*map(edition, shown)))
    if len(shown) == body.limit:
        page["cursor"] = cursors.at(*shown[-1].position)
    else:
        page["editions"].append(
            Edition(id=START, title="As the store was made", at=iso_time(root["created"]))
        )
    if not body.cursor:
        page["editions"][0]["current"] = True
    return page
