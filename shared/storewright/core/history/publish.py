"""Publishing: merges demo's unpublished changes, three-way, into prod."""

from dataclasses import replace

from storewright.api.contracts import history as routes
from storewright.api.contracts.history import Conflict, PublishBody, Published, UnpublishedCount
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.routing.records import groups_of, rows_of
from storewright.core.calls import Call, implements
from storewright.core.commits.batches import BatchJob, conflict_at
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import add_warning
from storewright.core.commits.receipts import Receipt
from storewright.core.commits.unpublished import mark_writes, published_base
from storewright.core.history.dependencies import with_dependencies
from storewright.core.history.entry_publish import EntryPublish
from storewright.core.journal import ChangeSet
from storewright.core.space import View, missing_document
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Query, scan


@implements(routes.PUBLISH)
async def publish(call: Call, body: PublishBody) -> Published:
    demo = call.view(body, "demo")
    prod = call.view(body, "prod")
    await demo.root()
    receipt = Receipt.of(call.caller, body)
    if not body.dry_run and (earlier := await receipt.earlier_answer(prod, Published)):
        return earlier
    paths, rows = await _choose(demo, prod, body.paths)

    async def plan(draft: Draft, family: list[DocPath]) -> list[Conflict]:
        return await _stage_family(draft.in_env("demo"), draft, family, rows, body.force)

    # A dry run saves nothing, so whoever may read may ask for one.
    caller = replace(call.caller, capabilities=call.caller.capabilities | {"publish"})
    change = replace(ChangeSet.of(caller, body, "prod"), publishes=True)
    job = BatchJob(call, change, plan, dry_run=body.dry_run, diff=body.dry_run and body.diff)
    outcome = await job.run(paths)
    answer = Published(
        changes=outcome.reported_changes, total=len(outcome.changed), conflicts=outcome.reported_conflicts
    )
    if outcome.conflicts:
        answer["warning"] = _warning(outcome.conflicts)
    if body.dry_run:
        add_warning(answer, outcome.in_use)
        answer["dryRun"] = True
        return answer
    if outcome.changed:
        answer["changeId"] = change.id
    return await job.finish(receipt, answer)


def _warning(conflicts: list[Conflict]) -> str:
    refused = len([conflict for conflict in conflicts if "message" in conflict])
    notes = []
    if edited := len(conflicts) - refused:
        notes.append(
            f"{edited} document(s) are not published, because the live site was changed too; "
            "see conflicts. Make demo agree, or publish them with force to overwrite the live values."
        )
    if refused:
        notes.append(f"{refused} document(s) are not published; the message of each in conflicts says why.")
    return " ".join(notes)


@implements(routes.COUNT_UNPUBLISHED)
async def count_unpublished(call: Call, body: StoreBody) -> UnpublishedCount:
    marks = Query(call.view(body, "demo").space.shelf("unpublished"))
    return {"total": await call.documents.count(marks)}


async def _choose(demo: View, prod: View, wanted: list[str] | None) -> tuple[list[DocPath], set[str] | None]:
    """The unpublished documents to carry, and which collections' registry rows (None for all)."""
    marks = Query(demo.space.shelf("unpublished"))
    if wanted is None:
        return [DocPath.stored(mark.key.id) async for mark in scan(demo.documents, marks)], None
    if not wanted:
        raise ApiError(
            "invalid", '"paths" is empty. Name what to publish, or leave it out to publish everything.'
        )
    chosen: set[DocPath] = set()
    for text in wanted:
        try:
            path = await demo.path(text)
        except ApiError as not_a_document:
            try:
                folder = marks.starting_with(f"{await demo.folder(text)}/")
            except ApiError:
                raise not_a_document from None
            chosen |= {DocPath.stored(mark.key.id) async for mark in scan(demo.documents, folder)}
        else:
            if not await demo.has_had(path):
                raise missing_document(path)
            chosen.add(path)
    needed = await with_dependencies(demo, prod, chosen)
    rows = None if REGISTRY in chosen else {path.collection for path in needed if path.is_content}
    found = await demo.fetch(map(demo.space.unpublished, needed))
    return [DocPath.stored(mark.key.id) for mark in found if mark], rows


async def _stage_family(
    demo: View, draft: Draft, family: list[DocPath], rows: set[str] | None, force: bool
) -> list[Conflict]:
    """Stages the whole family or, if any of it conflicts, none."""
    await demo.fetch(
        key for path in family for key in (demo.space.unpublished(path), demo.space.document(path))
    )
    carried: list[tuple[DocPath, Json | None, Json | None]] = []
    conflicts: list[Conflict] = []
    entry = await EntryPublish.of(demo, draft, family)
    for path in entry.paths:
        base = await published_base(demo, path)
        source = entry.source(path, base, await demo.stored(path))
        if path == REGISTRY and rows is not None:
            source = _registry_to_publish(base, source, rows)
        was, wanted, live = map(entry.comparable, (base, source, await draft.stored(path)))
        # A conflict keeps the last argument's value.
        if force:
            merged, keys = three_way(was, live, wanted)
        else:
            merged, keys = three_way(was, wanted, live)
        entry.merged(merged, live)
        carried.append((path, source, merged))
        if keys and not force:
            conflicts.append(conflict_at(path, keys))
    if conflicts:
        return conflicts
    for path, source, merged in carried:
        await draft.stage(path, merged)
        draft.also += await mark_writes(demo, path, source, await demo.stored(path))
    await entry.carry_deletion(demo, draft)
    return []


def _registry_to_publish(base: Json | None, source: Json | None, keys: set[str]) -> Json:
    """The registry as last published, with only these collections brought up to date."""
    rows = {row["key"]: row for row in rows_of(base)}
    rows |= {row["key"]: row for row in rows_of(source) if row["key"] in keys}
    registry: Json = {**(base or {}), "collections": list(rows.values())}
    published = groups_of(base)
    groups = {group["id"]: group for group in groups_of(source) + published}
    used = dict.fromkeys(name for row in rows.values() for name in row.get("groups") or [])
    if added := [groups[name] for name in used if name in groups and groups[name] not in published]:
        registry["groups"] = published + added
    return registry
