"""Saves a person's edits over whatever the document has become.

An edit is one field's value before and after. It is saved whole or not at all, so that the editor can send
an unsaved one again as it is. One that overlaps, or is refused, holds back no other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from storewright.api.contracts import drafts as routes
from storewright.api.contracts.documents import ReadDocumentBody
from storewright.api.contracts.drafts import FieldEdit, FieldProblem, SaveBody, SavedEdits
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import declarations
from storewright.content.merging.values import LeafMerge, Overlap
from storewright.content.settings.masks import masked_out
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.originals import is_deleted, original_of
from storewright.core.commits.permissions import authorise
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
        merge = _Merging(self.body, self.edits, await _options(draft, path), is_new)
        warnings: list[str] = []
        if self.edits or (is_new and not self.body.edits):
            await stage_edit(draft, path, merge.edit, warnings)
            # A new translation is taken for a copy, and loses what looks outdated. A typed value is meant.
            if is_new and not merge.is_in(await draft.values(path) or {}):
                await stage_edit(draft, path, merge.edit, [])
        answer = SavedEdits(
            changeId=draft.change.id,
            unsaved=[edit.key for edit in self.body.edits if edit.key not in merge.saved],
            conflicts=merge.conflicts,
            problems=self.problems,
        )
        if warnings:
            answer["warning"] = " ".join(warnings)
        return answer


@dataclass
class _Merging:
    """One attempt's merge of the edits into the document."""

    body: SaveBody
    edits: Sequence[FieldEdit]
    options: set[str]
    is_new: bool
    saved: Json = field(default_factory=dict)
    conflicts: list[Overlap] = field(default_factory=list)

    def edit(self, path: DocPath, values: Json, warnings: list[str]) -> Json:
        masked = masked_out(path, [edit.key for edit in self.edits], warnings)
        if self.is_new:
            values = self.body.start | values
        self.conflicts = []
        for edit in self.edits:
            merge = LeafMerge(self.body.choices, self.options)
            theirs = values.get(edit.key, edit.before if self.is_new else None)
            merged = merge.merged(edit.key, edit.before, edit.after, theirs)
            self.conflicts += merge.overlaps
            if not merge.overlaps and edit.key not in masked:
                self.saved[edit.key] = merged
        removed = {key for key, value in self.saved.items() if value is None}
        return {key: value for key, value in (values | self.saved).items() if key not in removed}

    def is_in(self, values: Json) -> bool:
        return all(same(values.get(key), value) for key, value in self.saved.items())


async def _is_of_deleted_entry(draft: Draft, path: DocPath) -> bool:
    if not path.is_content:
        return False
    original = await original_of(draft, path)
    return original != path and await is_deleted(draft, original)


async def _options(draft: Draft, path: DocPath) -> set[str]:
    fields = await draft.fields(path) if path.is_content else None
    return {option for _, each in declarations(fields or []) for option in each.get("options") or ()}
