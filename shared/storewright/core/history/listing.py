"""History's list: its filters, its groups and its pages."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Self

from storewright.api.contracts import changes as routes
from storewright.api.contracts.changes import (
    ChangeFacts,
    ChangeGroup,
    ChangeMakers,
    ChangePage,
    DescribeChangeBody,
    ListChangesBody,
    ListedChange,
)
from storewright.api.contracts.route import StoreBody
from storewright.api.cursors import Cursors
from storewright.clock import iso_time
from storewright.content.documents.keys import list_index
from storewright.core.calls import Call, implements
from storewright.core.comparison.source import family_of
from storewright.core.history.earlier_formats import bring_up_to_date, index_headers
from storewright.core.history.finding import (
    EntryChanges,
    after_last_live_write,
    in_index,
    made_by,
    maybe_unpublished,
    place_of,
)
from storewright.core.history.samples import Sample
from storewright.core.history.states import state_of
from storewright.core.history.titles import Titles
from storewright.core.jobs.records import running_jobs
from storewright.core.journal.reading import find_change
from storewright.core.journal.records import ChangeHeader, change_shelf, header_in
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.storage.records import Position, Query, Record

_PATHS_SHOWN = 10
# A person in the console or a chat makes each change on purpose. These make many for one purpose.
_CLIENTS = ("mcp", "api", "cli")
_RUN_PAUSE_SECONDS = 600
# A page stops after the group that takes it past this many changes, and no group has more.
_MAX_GROUPED = 2000
_MAX_MAKERS = 200
# Between the ids of a group's newest and oldest change. No id has a dot.
_TO = ".."


def facts_of(record: Record) -> ChangeFacts:
    header = header_in(record)
    facts = ChangeFacts(
        changeId=record.key.id,
        env=header["env"],
        subject=header["subject"],
        via=header["via"],
        at=iso_time(header["at"]),
    )
    if "undoes" in header:
        facts["undoes"] = header["undoes"]
    return facts


@dataclass
class Rows:
    """Describes changes, for one request."""

    demo: View
    # The running jobs' ids, by their changes'.
    jobs: dict[str, str]

    @classmethod
    async def of(cls, call: Call, body: StoreBody) -> Self:
        demo = call.view(body, "demo")
        await demo.root()
        _, jobs = await asyncio.gather(
            bring_up_to_date(call.documents, body.store_id), running_jobs(call.documents, body.store_id)
        )
        return cls(demo, {job["changeId"]: job["id"] for job in jobs})

    async def row(self, header: Record) -> ListedChange:
        change = await Sample.of(self.demo, header)
        standing = await state_of(self.demo, change, is_unfinished=change.id in self.jobs)
        title = await Titles(self.demo).of(change)
        paths = list(map(str, change.revisions))
        # mypy wants an optional key to be named when another record is unpacked.
        row: ListedChange = {"title": title, **facts_of(header), **standing, "paths": paths[:_PATHS_SHOWN]}  # type: ignore[typeddict-item]
        if len(paths) > _PATHS_SHOWN or not change.is_complete:
            row["morePaths"] = True
        if change.id in self.jobs:
            row["unfinishedJob"] = self.jobs[change.id]
        return row


@implements(routes.LIST_CHANGES)
async def list_changes(call: Call, body: ListChangesBody) -> ChangePage:
    rows = await Rows.of(call, body)
    cursors = Cursors("changes", body.subject, body.via, body.path, body.state, body.group)
    at, change_id, revs = cursors.place(body.cursor, 3) if body.cursor else ("", "", "")
    after = Position(at, change_id) if at else None
    entry = None
    if body.group:
        headers = _members(rows.demo, body, after)
    elif body.path:
        paths = family_of(await rows.demo.path(body.path), await rows.demo.locales())
        entry = await EntryChanges.of(rows.demo, paths, [list_index(rev) or 0 for rev in revs.split()])
        headers = entry.newest_first(after)
    elif body.state == "undone":
        headers = in_index(rows.demo, "undone", "", after, body.limit + 1)
    else:
        if body.state == "live" and after is None:
            after = await after_last_live_write(rows.demo)
        headers = made_by(rows.demo, body.subject, body.via, after, body.limit + 1)
        if body.state == "unpublished":
            headers = maybe_unpublished(rows.demo, headers, body.limit + 1, rows.jobs)
    headers = _by_maker(headers, body)
    is_grouped = body.grouped and not (body.path or body.state or body.group)
    changes, last = await (_grouped if is_grouped else _each)(rows, headers, body)
    page = ChangePage(changes=changes)
    if last:
        page["cursor"] = cursors.at(*last, " ".join(map(str, entry.resumption(last))) if entry else "")
    return page


async def _by_maker(headers: AsyncIterator[Record], body: ListChangesBody) -> AsyncIterator[Record]:
    async for record in headers:
        header = header_in(record)
        if body.subject in (None, header["subject"]) and body.via in (None, header["via"]):
            yield record


async def _each(
    rows: Rows, headers: AsyncIterator[Record], body: ListChangesBody
) -> tuple[list[ListedChange], Position | None]:
    """A page, and its last place if another change follows."""
    found: list[tuple[Record, ListedChange]] = []
    while len(found) <= body.limit:
        wanted = max(body.limit + 1 - len(found), 5 if body.state else 0)
        batch = [header for _ in range(wanted) if (header := await anext(headers, None))]
        described = await asyncio.gather(*(rows.row(header) for header in batch))
        pairs = zip(batch, described, strict=True)
        found += [(header, row) for header, row in pairs if body.state in (None, row["state"])]
        if len(batch) < wanted:
            break
    last = place_of(found[body.limit - 1][0]) if len(found) > body.limit else None
    return [row for _, row in found[: body.limit]], last


async def _grouped(
    rows: Rows, headers: AsyncIterator[Record], body: ListChangesBody
) -> tuple[list[ListedChange], Position | None]:
    runs: list[list[Record]] = []
    last = None
    async for record in headers:
        if runs and len(runs[-1]) < _MAX_GROUPED and _is_one_run(header_in(record), header_in(runs[-1][-1])):
            runs[-1].append(record)
        elif len(runs) < body.limit and sum(map(len, runs)) < _MAX_GROUPED:
            runs.append([record])
        else:
            last = place_of(runs[-1][-1])
            break
    changes = []
    for run, row in zip(runs, await asyncio.gather(*(rows.row(run[0]) for run in runs)), strict=True):
        if len(run) > 1:
            row["group"] = _group(run, row["title"])
        changes.append(row)
    return changes, last


def _is_one_run(earlier: ChangeHeader, later: ChangeHeader) -> bool:
    is_same_client = all(dict(earlier)[key] == dict(later)[key] for key in ("subject", "via", "env"))
    return is_same_client and later["via"] in _CLIENTS and later["at"] - earlier["at"] < _RUN_PAUSE_SECONDS


def _group(run: list[Record], newest_title: str) -> ChangeGroup:
    given = {header_in(record).get("title") for record in run}
    more = len(run) - 1
    title = f"{newest_title}, and {more:,} earlier {'change' if more == 1 else 'changes'}"
    return ChangeGroup(
        id=f"{run[0].key.id}{_TO}{run[-1].key.id}",
        title=newest_title if given == {newest_title} else title,
        count=len(run),
        since=iso_time(header_in(run[-1])["at"]),
    )


async def _members(demo: View, body: ListChangesBody, after: Position | None) -> AsyncIterator[Record]:
    newest_id, _, oldest_id = str(body.group).partition(_TO)
    if body.path:
        raise ApiError("invalid", 'Give "group" or "path", not both.')
    newest, oldest = [
        await find_change(demo.documents, demo.space.store_id, each) for each in (newest_id, oldest_id)
    ]
    if after is None:
        yield newest
    header = header_in(newest)
    start = after or place_of(newest)
    async for record in made_by(demo, header["subject"], header["via"], start, body.limit + 1):
        if place_of(record) < place_of(oldest):
            return
        yield record


@implements(routes.DESCRIBE_CHANGE)
async def describe_change(call: Call, body: DescribeChangeBody) -> ListedChange:
    rows = await Rows.of(call, body)
    return await rows.row(await find_change(call.documents, body.store_id, body.change_id))


@implements(routes.LIST_MAKERS)
async def list_makers(call: Call, body: StoreBody) -> ChangeMakers:
    await call.view(body).root()
    await index_headers(call.documents, body.store_id)
    headers: list[ChangeHeader] = []
    low = None
    while len(headers) < _MAX_MAKERS:
        found = await call.documents.query(Query(change_shelf(body.store_id), "maker", low, limit=1))
        if not found:
            break
        headers.append(header_in(found[0]))
        low = found[0].sorted_as.partition("\t")[0] + "~"
    return ChangeMakers(
        subjects=sorted({header["subject"] for header in headers}),
        vias=sorted({header["via"] for header in headers}),
    )
