"""A script's checked writes, kept in pages between its run and their saving, or while its card is open."""

import time
from collections.abc import Iterable, Iterator
from typing import Any, TypedDict, cast

from storewright.content.documents.paths import DocPath, Env
from storewright.core.commits.rehearsed import KEPT_SECONDS, RehearsedWrite, rehearsal_key
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import new_id
from storewright.jsontext import size_of
from storewright.storage.records import DocumentStore, Put, get

SCRIPT = "script_"
_PAGE_BYTES = 400_000
_PAGE_DOCUMENTS = 200

Writes = dict[DocPath, RehearsedWrite]


class Outcome(TypedDict):
    """What a script said, apart from its writes."""

    result: Any
    logs: list[str]
    warnings: list[str]


class KeptRun(TypedDict):
    subject: str
    # A digest of the code and its input.
    script: str
    outcome: Outcome
    summary: str
    total: int
    # The name of its pages, and the first family on each.
    pages: str
    firsts: list[str]
    # The revisions of the schemas that its entries were checked against, by path.
    schemas: dict[str, int]


@frozen
class Pages:
    """They are in the order of their families, and no family is on two."""

    documents: DocumentStore
    space: Space
    name: str

    @classmethod
    def new(cls, documents: DocumentStore, space: Space) -> "Pages":
        return cls(documents, space, new_id("pages"))

    async def save(self, writes: Iterable[tuple[DocPath, RehearsedWrite]]) -> list[str]:
        """Gives the first family of each page."""
        firsts: list[str] = []
        for page in _paged(writes):
            # In a rehearsal's shape, so that a purge finds them.
            data = {"subject": "", "writes": {str(path): write for path, write in page.items()}}
            key = rehearsal_key(self.space, f"{self.name}.{len(firsts)}")
            await self.documents.commit([Put(key, data, expires=time.time() + KEPT_SECONDS)])
            firsts.append(next(iter(page)).family)
        return firsts

    async def read(self, number: int) -> Writes:
        record = await get(self.documents, rehearsal_key(self.space, f"{self.name}.{number}"))
        if record is None:
            raise ApiError("not_found", "This script's writes are no longer kept.")
        return {DocPath.stored(path): write for path, write in record.data["writes"].items()}


def _paged(writes: Iterable[tuple[DocPath, RehearsedWrite]]) -> Iterator[Writes]:
    page: Writes = {}
    size = 0
    for path, write in writes:
        is_full = size > _PAGE_BYTES or len(page) >= _PAGE_DOCUMENTS
        if is_full and path.family != next(reversed(page)).family:
            yield page
            page = {}
            size = 0
        page[path] = write
        size += size_of(write)
    if page:
        yield page


def run_id_of(env: Env, name: str) -> str:
    """It names its environment, since a review is asked for by its id alone."""
    return f"{SCRIPT}{env}_{name}"


def space_of(store_id: str, run_id: str) -> Space:
    return Space(store_id, "prod" if run_id.startswith(run_id_of("prod", "")) else "demo")


def run_put(space: Space, run_id: str, run: KeptRun) -> Put:
    return Put(rehearsal_key(space, run_id), dict(run), expires=time.time() + KEPT_SECONDS)


async def find_run(documents: DocumentStore, space: Space, run_id: str, subject: str) -> KeptRun | None:
    record = await get(documents, rehearsal_key(space, run_id)) if run_id.startswith(SCRIPT) else None
    return cast(KeptRun, record.data) if record and record.data["subject"] == subject else None


def missing_run() -> ApiError:
    return ApiError(
        "not_found", "There is no such review. A script's is kept for a week, for whoever ran it."
    )
