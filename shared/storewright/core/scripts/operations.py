"""What a script's `store` does. Each write is staged and checked as the tool that it stands for would be."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from storewright.api.contracts.documents import CreateDocumentBody
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_DEPTH, check_request
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.draft import Draft
from storewright.core.commits.locales import keep_general_equal
from storewright.core.commits.permissions import authorise
from storewright.core.documents.guards import refuse_registry
from storewright.core.documents.staging import Edit, stage_edit
from storewright.core.documents.writes import merging, removing
from storewright.core.journal.change_set import ChangeSet
from storewright.core.scripts.allowance import CALL, WRITE, Allowance
from storewright.core.scripts.listings import Again, Listed, Listings, More, shown
from storewright.core.scripts.workspace import Workspace
from storewright.core.space import missing_document
from storewright.errors import ApiError
from storewright.jsontext import Json

WRITES = ("update", "unset", "remove")
_WARNINGS_KEPT = 5
_WARNING_CHARACTERS = 300
_SHORTENED = "Shortened "


class _Path(Shape):
    path: str


class _Update(_Path):
    values: Json


class _Unset(_Path):
    keys: list[str] = Field(min_length=1)


class Operations:
    def __init__(
        self, call: Call, change: ChangeSet, workspace: Workspace, no_writes: ApiError | None
    ) -> None:
        """`no_writes` is the refusal of any write, if it may only read."""
        self.allowance = Allowance(workspace)
        self._call = call
        self._change = change
        self._workspace = workspace
        self._no_writes = no_writes
        self._warnings: list[str] = []
        self._more_warnings = 0
        self._listings = Listings(workspace, self.allowance, self._warn)

    @property
    def warnings(self) -> list[str]:
        more = [f"There are {self._more_warnings:,} more warnings."] if self._more_warnings else []
        return self._warnings + more

    def _warn(self, warning: str | None) -> None:
        if warning is None or warning[:_WARNING_CHARACTERS] in self._warnings:
            return
        if len(self._warnings) < _WARNINGS_KEPT:
            self._warnings.append(warning[:_WARNING_CHARACTERS])
        else:
            self._more_warnings += 1

    async def perform(self, name: str, args: Any) -> Json:
        """Gives the event that answers the prelude."""
        self.allowance.spend(WRITE if name in WRITES else CALL)
        check_request(args, MAX_DEPTH + 1)
        workspace = self._workspace
        match name:
            case "read":
                return {"value": await shown(workspace, await workspace.view().path(_Path.parse(args).path))}
            case "list":
                return {"value": await self._listings.begin(Listed.parse(args))}
            case "more":
                return {"value": await self._listings.more(More.parse(args))}
            case "again":
                return {"value": await self._listings.again(Again.parse(args))}
            case "update":
                return await self._update(_Update.parse(args))
            case "unset":
                unset = _Unset.parse(args)
                return await self._write(await self._target(unset.path), removing(unset.keys))
            case "remove":
                path = await self._target(_Path.parse(args).path)
                return await self._write(path, lambda path, values, warnings: None)
        raise ApiError("invalid", "The store has no such method.")

    async def _target(self, text: str) -> DocPath:
        if self._no_writes:
            raise self._no_writes
        refuse_registry(text, self._workspace.space.store_id)
        path = await self._workspace.view().path(text)
        authorise(self._change, path)
        return path

    async def _update(self, args: _Update) -> Json:
        path = await self._target(args.path)
        if path.folder == "templates/web":
            raise ApiError(
                "invalid", "A web template is written with writeWebTemplate, which checks its version."
            )
        if path == self._workspace.space.root and any(key.split(".")[0] == "locales" for key in args.values):
            raise ApiError("invalid", 'Change "locales" with updateStoreDocument, before the script.')
        # Whether a list may be shortened is judged here, by whether the script has read it.
        merge = merging(CreateDocumentBody.model_construct(path=args.path, values=args.values, rev=0))

        def edit(path: DocPath, values: Json, warnings: list[str]) -> Json | None:
            noted: list[str] = []
            merged = merge(path, values, noted)
            losses = [each for each in noted if each.startswith(_SHORTENED)]
            if losses and not self._workspace.knows(path) and str(path) not in self._change.read:
                raise ApiError(
                    "invalid",
                    f"This replaces a value whole, and the script has not read the document. {losses[0]} "
                    "If the loss is meant, read it first.",
                )
            warnings += [each for each in noted if each not in losses]
            return merged

        return await self._write(path, edit, creates=bool(args.values))

    async def _write(self, path: DocPath, edit: Edit, *, creates: bool = False) -> Json:
        workspace = self._workspace
        # What the script has read itself is newer than what its author was shown.
        change = without_readings(self._change) if workspace.knows(path) else self._change
        draft = Draft(workspace, change, self._call.catalogues)
        draft.is_rehearsal = True
        if await draft.stored(path) is None and not creates:
            raise missing_document(path)
        warnings: list[str] = []
        await stage_edit(draft, path, edit, warnings)
        await keep_general_equal(draft)
        await workspace.take(draft)
        for warning in warnings:
            self._warn(f"{path}: {warning}")
        return {"outdated": [str(each) for each in draft.changed]}


def without_readings(change: ChangeSet) -> ChangeSet:
    return replace(change, read={}, checks_reads=False)
