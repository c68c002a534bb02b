"""Saves a person's edits over whatever the document has become.

An edit is one field's value before and after. It is saved whole or not at all, so that the editor can send
an unsaved one again as it is. One that overlaps, or is refused, holds back no other.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from storewright.api.contracts import drafts as routes
from storewright.api.contracts.documents import ReadDocumentBody
from storewright.api.contracts.drafts import FieldEdit, FieldProblem, SaveBody, SavedEdits
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import declarations
from storewright.content.merging.values import LeafMerge
from storewright.content.settings.masks import masked_out
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.originals import is_deleted, original_of
from storewright.core.commits.permissions import authorise
from storewright.core.documents.entry_writes import EntryWrite
from storewright.core.documents.guards import refuse_registry
from storewright.core.documents.reads import read
from storewright.core.documents.staging import stage_edit
from storewright.core.drafts.problems import problems_in
from storewright.core.drafts.sittings import change_for
from storewright.errors import ApiError
from storewright.jsontext import Json, same


@implements(routes.SAVE)
async def save(call: Call, body: SaveBody) -> SavedEdits:
    refuse_registry(body.path, body.store_id)
    view = call.view(body)
    path = await view.path(body.path)
    if body.change_id:
        body = body.model_copy(update={"change_id": await change_for(call, view, path, body.change_id)})
    answer = await _Save(body, path, list(body.edits)).committed(call)
    # Read afterwards, so that a receipt holds no copy of the document, and a repeat gets today's.
    asked = ReadDocumentBody.parse({"storeId": body.store_id, "env": body.env, "path": body.path})
    try:
        answer["document"] = await read(call, asked)
    except ApiError as error:
        if error.code != "not_found":
            raise
    return answer


@dataclass
class _Save:
    body: SaveBody
    path: DocPath
    # Those that have not been refused.
    edits: list[FieldEdit]
    problems: list[FieldProblem] = field(default_factory=list)
    is_planned: bool = False

    async def committed(self, call: Call) -> SavedEdits:
        while True:
            self.is_planned = False
            try:
                return await commit_request(call, self.body, self._plan, self.path.id)
            except ApiError as refusal:
                is_about_values = refusal.code in ("invalid", "too_large") or "holder" in refusal.details
                if not (is_about_values and self.is_planned and self.edits):
                    raise
                self._leave_out(problems_in(refusal))

    def _leave_out(self, problems: list[FieldProblem]) -> None:
        self.problems += problems
        keys = {edit.key for edit in self.edits}
        named = {problem["key"].partition(".")[0] for problem in problems}
        # A field that was not touched can only have become required by a change of status.
        blamed = keys & named or (keys & {"status"} if "" not in named else None) or keys
        self.edits = [edit for edit in self.edits if edit.key not in blamed]

    async def _plan(self, draft: Draft) -> SavedEdits:
        path = self.path
        authorise(draft.change, path)
        await draft.prepare([path])
        is_new = await draft.stored(path) is None
        if is_new and (self.body.rev or await _is_of_deleted_entry(draft, path)):
            raise ApiError("not_found", "This has been deleted, so your edit was not saved.", deleted=True)
        self.is_planned = True
        warnings: list[str] = []
        masked = masked_out(path, [edit.key for edit in self.edits], warnings)
        edits = [edit for edit in self.edits if edit.key not in masked]
        found = (
            (await EntryWrite.of(draft, path)).start if path.is_content else await draft.stored(path) or {}
        )
        if is_new:
            began_with = {edit.key: edit.before for edit in edits if edit.before is not None}
            found = began_with | self.body.start | found
        merge = LeafMerge(self.body.choices, await _options(draft, path))
        # Merging a long text takes long enough to stall every other request.
        merged = await asyncio.to_thread(_merged, merge, edits, found)
        if merged or (is_new and not self.body.edits):
            removed = {key for key, value in merged.items() if value is None}
            values = {key: value for key, value in (found | merged).items() if key not in removed}
            await stage_edit(draft, path, lambda *_: values, warnings)
            # A new translation is taken for a copy, and loses what looks outdated. A typed value is meant.
            staged = await draft.values(path) or {}
            if is_new and not all(same(staged.get(key), value) for key, value in merged.items()):
                await stage_edit(draft, path, lambda *_: values, [])
        answer = SavedEdits(
            path=str(path),
            changeId=draft.change.id,
            unsaved=[edit.key for edit in self.body.edits if edit.key not in merged],
            conflicts=merge.overlaps,
            problems=self.problems,
        )
        if warnings:
            answer["warning"] = " ".join(warnings)
        return answer


def _merged(merge: LeafMerge, edits: Sequence[FieldEdit], found: Json) -> Json:
    """The new value of each field whose edit overlaps nothing."""
    merged: Json = {}
    for edit in edits:
        known = len(merge.overlaps)
        value = merge.merged(edit.key, edit.before, edit.after, found.get(edit.key))
        if len(merge.overlaps) == known:
            merged[edit.key] = value
    return merged


async def _is_of_deleted_entry(draft: Draft, path: DocPath) -> bool:
    if not path.is_content:
        return False
    original = await original_of(draft, path)
    return original != path and await is_deleted(draft, original)


async def _options(draft: Draft, path: DocPath) -> set[str]:
    fields = await draft.fields(path) if path.is_content else None
    return {option for _, each in declarations(fields or []) for option in each.get("options") or ()}
