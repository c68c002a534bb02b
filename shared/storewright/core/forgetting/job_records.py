"""What jobs have left that may quote something purged: their records and parts, and imports' findings."""

from collections.abc import Awaitable, Callable
from functools import partial
from re import Pattern
from typing import cast

from storewright.api.contracts.importing import Findings
from storewright.core.importing.records import findings_put
from storewright.core.jobs.records import job_in, running_jobs
from storewright.core.owned import records_of
from storewright.jsontext import as_text
from storewright.storage.records import Delete, DocumentStore, Key, Record, Write, retrying

_REMOVED = "A purge has removed the details. Import the file again to see them."
# A part, or a batch's findings, may be most of a megabyte.
_AT_ONCE = 8


async def remove_job_records(documents: DocumentStore, store_id: str, naming: Pattern[str]) -> None:
    """`naming` finds the purged paths in JSON text."""

    def job_write(record: Record) -> Write | None:
        has_ended = job_in(record)["status"] != "running"
        return Delete(record) if has_ended and naming.search(as_text(record.data)) else None

    async def parts_writes(records: list[Record]) -> list[Write]:
        # Asked after the parts were read, since a job is saved before its parts.
        in_use = {f"{store_id}/{job['nonce']}" for job in await running_jobs(documents, store_id)}
        return [Delete(record) for record in records if record.key.shelf.scope not in in_use]

    async def each(write_of: Callable[[Record], Write | None], records: list[Record]) -> list[Write]:
        return list(filter(None, map(write_of, records)))

    await _rewrite(documents, store_id, "jobs", partial(each, job_write))
    await _rewrite(documents, store_id, "jobParts", parts_writes)
    await _rewrite(documents, store_id, "importFindings", partial(each, _findings_without_words))


def _findings_without_words(record: Record) -> Write | None:
    """Findings name lines, not entries, so all lose their words. A report still counts what was left out."""
    old = cast(Findings, record.data)
    new = Findings(
        skipped=[{"line": each["line"], "reason": _REMOVED} for each in old["skipped"]],
        failedImages=[{"line": each["line"], "url": "", "reason": _REMOVED} for each in old["failedImages"]],
        notes=[_REMOVED] if old["notes"] else [],
    )
    return None if new == old else findings_put(record.key, new, record)


async def _rewrite(
    documents: DocumentStore,
    store_id: str,
    kind: str,
    writes_of: Callable[[list[Record]], Awaitable[list[Write]]],
) -> None:
    async def page(after: Key | None) -> Key | None:
        records = await records_of(documents, kind, store_id, after, _AT_ONCE)
        if records and (writes := await writes_of(records)):
            await documents.commit(writes)
        return records[-1].key if len(records) == _AT_ONCE else None

    after = await retrying(partial(page, None))
    while after:
        after = await retrying(partial(page, after))
