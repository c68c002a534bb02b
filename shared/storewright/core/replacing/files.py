"""The job that puts another file wherever one is used. An upload's own address never gets other bytes."""

from dataclasses import replace
from typing import Self, cast

from storewright.api.contracts import listings as routes
from storewright.api.contracts.listings import ChangedMany, ReplaceFileBody
from storewright.content.comparison.vocabulary import short
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import file_path, file_url
from storewright.content.files.records import FileRecord, ImageValue
from storewright.content.files.swapping import FileSwap, addresses_in
from storewright.content.guards.uses import Thing
from storewright.core.calls import Call, implements
from storewright.core.commits.draft import Draft
from storewright.core.commits.users_of import UnsavedWrites, Uses
from storewright.core.documents.staging import stage_edit
from storewright.core.files.records import stored_file
from storewright.core.files.texts import content_of, missing_file, stage_text
from storewright.core.jobs import batches
from storewright.core.jobs.starting import perform
from storewright.core.jobs.sweeping import Sweep
from storewright.core.jobs.work import Plan
from storewright.core.journal.change_set import ChangeSet
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.media.texts import uploaded_text


@implements(routes.REPLACE_FILE)
async def replace_file(call: Call, body: ReplaceFileBody) -> ChangedMany:
    return await perform(call, ReplaceFile, body)


class ReplaceFile(Sweep[ReplaceFileBody]):
    """Its plan's facts are the two files, as image values."""

    kind = "file"
    body_type = ReplaceFileBody

    @classmethod
    async def of(cls, call: Call, body: ReplaceFileBody) -> Self:
        old, new = (short(file_path(each, body.store_id).id) for each in (body.path, body.replacement))
        change = replace(ChangeSet.of(call.caller, body), checks_reads=False)
        return cls(call, body, change.titled(f"Replaced the file “{old}” with “{new}”"))

    async def plan(self) -> Plan:
        edition = await self.call.edition(self.body)
        old_file, old = await self._file(edition, self.body.path)
        new_file, new = await self._file(edition, self.body.replacement)
        if new_file.get("private"):
            raise ApiError("invalid", "That file is private, so visitors would not get it. Choose another.")
        if _is_picture(old_file) and not _is_picture(new_file):
            raise ApiError("invalid", "A picture can only be replaced by a picture.")
        uses = Uses(edition, await edition.routing(), UnsavedWrites(), [])
        own = {file_path(address, self.body.store_id) for address in addresses_in(old).values()}
        users: set[DocPath] = set()
        for path in own:
            users.update(await uses.users_of(Thing("file", path.id)))
        return Plan(dict.fromkeys(batches.in_order(users - own)), {"old": old, "new": new})

    async def _file(self, edition: View, name: str) -> tuple[FileRecord, ImageValue]:
        path = file_path(name, self.body.store_id)
        if (file := await stored_file(edition, path)) is None:
            raise missing_file(path)
        return file, {"src": file_url(path), **file.get("image", {})}

    async def stage_document(self, draft: Draft, plan: Plan, path: DocPath) -> None:
        swap = FileSwap(plan.facts["old"], plan.facts["new"])
        if path.folder != "files":
            await stage_edit(draft, path, lambda _path, values, _warnings: swap.applied(values), [])
            return
        sheet = cast(FileRecord, await draft.stored(path))
        if sheet["contentType"] == "text/css":
            css = uploaded_text(await content_of(self.call, self.body.store_id, sheet))
            if (swapped := swap.applied(css)) == css:
                raise ApiError("conflict", "It names the file by a relative address. Edit it by hand.")
            await stage_text(self.call, draft, path, swapped)


def _is_picture(file: FileRecord) -> bool:
    return file["contentType"].startswith("image/")
