"""The routes that change one document: merge, delete keys, delete, restore."""

from collections.abc import Awaitable, Callable
from functools import partial, reduce
from typing import cast

from storewright.api.contracts import documents as routes
from storewright.api.contracts.documents import (
    CreateDocumentBody,
    DocumentBody,
    ReplacedDocuments,
    ReplaceDocumentsBody,
    RestoreDocumentBody,
    UpdateDocumentBody,
    WrittenDocument,
)
from storewright.api.contracts.route import WriteBody
from storewright.content.documents.edits import apply_edits
from storewright.content.documents.keys import MISSING, value_at
from storewright.content.documents.merge import Merge, without_keys
from storewright.content.documents.paths import DocPath
from storewright.content.documents.readings import joined
from storewright.content.files.names import file_path
from storewright.content.settings.masks import masked_out
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import in_use
from storewright.core.commits.permissions import authorise
from storewright.core.commits.receipts import Receipt
from storewright.core.documents.guards import refuse_registry
from storewright.core.documents.staging import Edit, check_rev, stage_edit
from storewright.core.files.texts import stage_text
from storewright.core.journal.reading import values_at
from storewright.core.schemas.entries import TooManyEntries, convert_entries
from storewright.core.space import missing_document
from storewright.errors import ApiError
from storewright.jsontext import Json


@implements(routes.CREATE)
async def create(call: Call, body: CreateDocumentBody) -> WrittenDocument:
    return await _write(call, body, merging(body), creates=bool(body.values))


@implements(routes.UPDATE)
async def update(call: Call, body: UpdateDocumentBody) -> WrittenDocument:
    if body.action == "merge":
        return await _write(call, body, merging(body))
    if not body.keys:
        raise ApiError("invalid", 'Name at least one key in "keys". To remove the document, delete it.')
    return await _write(call, body, removing(body.keys))


def removing(named: list[str]) -> Edit:
    def remove_keys(path: DocPath, values: Json, warnings: list[str]) -> Json:
        masked = masked_out(path, named, warnings)
        keys = [key for key in named if key not in masked]
        if absent := [key for key in keys if value_at(values, key.split(".")) is MISSING]:
            warnings.append(f"These keys were not there: {', '.join(absent[:20])}.")
        return without_keys(values, keys)

    return remove_keys


@implements(routes.DELETE)
async def delete(call: Call, body: DocumentBody) -> WrittenDocument:
    return await _write(call, body, lambda path, values, warnings: None)


@implements(routes.RESTORE)
async def restore(call: Call, body: RestoreDocumentBody) -> WrittenDocument:
    """Saves an earlier revision's values again, as a new revision."""
    refuse_registry(body.path, body.store_id)
    view = call.view(body)
    earlier = await values_at(view, await view.path(body.path), body.version)
    return await _write(call, body, lambda path, values, warnings: earlier, creates=True)


def merging(body: CreateDocumentBody) -> Edit:
    def merge(path: DocPath, values: Json, warnings: list[str]) -> Json:
        masked = masked_out(path, [*body.values, *(edit.key for edit in body.edits)], warnings)
        patch = {key: value for key, value in body.values.items() if key not in masked}
        merger = Merge()
        values = merger.apply(without_keys(values, patch.keys() & body.whole), patch)
        if merger.shrunk and body.rev is None:
            raise ApiError(
                "invalid",
                f"Not saved: this would shorten {'; '.join(merger.shrunk[:20])}, which is replaced whole. "
                'Change one item by index ("items.2.title"), or a span of text with "edits". '
                'If the loss is meant, send the document\'s "rev" too.',
            )
        warnings += [f"Shortened {loss}." for loss in merger.shrunk[:20]]
        for key in dict.fromkeys(edit.key for edit in body.edits if edit.key not in masked):
            text = value_at(values, key.split("."))
            if not isinstance(text, str):
                raise ApiError("invalid", f'"{key}" holds no text to edit. Rich text is at "{key}.value".')
            edits = [(edit.search, edit.replace) for edit in body.edits if edit.key == key]
            values = Merge().apply(values, apply_edits({key: text}, edits))
        return values

    return merge


@implements(routes.REPLACE)
async def replace_all(call: Call, body: ReplaceDocumentsBody) -> ReplacedDocuments:
    """Replaces or deletes several documents in one commit, each only if it is still at its `rev`."""

    async def plan(draft: Draft) -> ReplacedDocuments:
        warnings: list[str] = []
        for write in body.writes:
            refuse_registry(write.path, body.store_id)
        expected = [*body.based_on.items(), *((each.path, each.rev) for each in body.writes)]
        expected += [(each.path, each.rev) for each in body.texts]
        revs = [(await draft.path(text), rev) for text, rev in expected]
        await draft.fetch(draft.space.document(path) for path, _ in revs)
        for path, rev in revs:
            await check_rev(draft, path, rev)
        for text in body.texts:
            await stage_text(call, draft, file_path(text.path, body.store_id), content=text.content)
        for write in body.writes:
            path = await draft.path(write.path)
            await stage_edit(draft, path, partial(_replacing, write.values), warnings, converts=False)
        # Last, since the same request may bring the entries' new values.
        for path in list(draft.changed):
            await convert_entries(draft, path)
        # The caller's own keys pass through, as `ReplacedDocuments` allows.
        answer = cast(ReplacedDocuments, dict(body.answer))
        answer["changeId"] = draft.change.id
        if warnings:
            answer["warning"] = " ".join(warnings)
        if paths := [*map(str, draft.changed), *answer.get("alsoWritten", ())]:
            answer["alsoWritten"] = paths
        else:
            answer["unchanged"] = True
        return answer

    read = reduce(joined, (write.read for write in body.writes), body.read)
    return await commit_request(call, body.model_copy(update={"read": read}), plan, "replace")


def _replacing(values: Json | None, path: DocPath, old: Json, warnings: list[str]) -> Json | None:
    masked = masked_out(path, list(values or ()), warnings)
    if values is None:
        return None
    return {key: value for key, value in values.items() if key not in masked}


async def _write(call: Call, body: DocumentBody, edit: Edit, *, creates: bool = False) -> WrittenDocument:
    refuse_registry(body.path, body.store_id)

    async def plan(draft: Draft) -> WrittenDocument:
        path = await draft.path(body.path)
        authorise(draft.change, path)
        await draft.prepare([path])
        if await draft.stored(path) is None and not creates:
            raise missing_document(path)
        await check_rev(draft, path, body.rev)
        warnings: list[str] = []
        spread_to = await stage_edit(draft, path, edit, warnings)
        if isinstance(body, CreateDocumentBody) and body.unless_in_use:
            findings = await in_use(call, draft, guarded=True)
            if findings:
                raise ApiError("conflict", f"Nothing was saved. {findings[0].sentence}")
        answer = WrittenDocument(path=str(path), rev=await draft.rev(path), changeId=draft.change.id)
        if spread_to:
            answer["alsoWritten"] = [str(other) for other in spread_to]
        if warnings:
            answer["warning"] = " ".join(warnings)
        if not draft.changed:
            answer["unchanged"] = True
        return answer

    if "schemas/" not in body.path:
        return await commit_request(call, body, plan, body.path.rpartition("/")[2])
    return await _write_schema(call, body, plan)


async def _write_schema(
    call: Call, body: DocumentBody, plan: Callable[[Draft], Awaitable[WrittenDocument]]
) -> WrittenDocument:
    """A change of kind that one commit cannot carry becomes a job, which answers for the same request."""
    from storewright.api.contracts.schemas import ChangeSchemaBody
    from storewright.core.documents.schema_change import change_schema
    from storewright.core.jobs.resuming import finish_all

    await finish_all(call, body.store_id, body.env)
    try:
        return await commit_request(call, body, plan, body.path.rpartition("/")[2])
    except TooManyEntries as large:
        if large.values is None:
            raise
        request = body.model_dump(mode="json", by_alias=True, include=set(WriteBody.model_fields))
        request["fingerprint"] = Receipt.of(call.caller, body).fingerprint
        request |= {"path": body.path, "values": large.values, "rev": large.rev}
    return await change_schema(call, ChangeSchemaBody.parse(request))
