"""The route that brings back one deleted file or entry, whatever else its change deleted."""

from typing import cast

from storewright.api.contracts import forgetting as routes
from storewright.api.contracts.documents import WrittenDocument
from storewright.api.contracts.forgetting import BringBackBody
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import file_path
from storewright.content.files.records import ImageValue
from storewright.content.files.swapping import addresses_in
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.journal.reading import find_revision
from storewright.errors import ApiError
from storewright.jsontext import Json


@implements(routes.BRING_BACK)
async def bring_back(call: Call, body: BringBackBody) -> WrittenDocument:
    async def plan(draft: Draft) -> WrittenDocument:
        path = await draft.path(body.path)
        if not path.is_content and path.folder != "files":
            raise ApiError("invalid", "Name a deleted file or entry. Anything else comes back by an undo.")
        if (last := await _last(draft, path)) is None:
            raise ApiError("not_found", f"{path} is not deleted, or has been purged.")
        change_id, values = last
        if path.is_content:
            members = [path.in_locale(locale) for locale in await draft.locales()]
        else:
            variants = addresses_in(cast(ImageValue, values.get("image", {}))).values()
            members = [path, *(file_path(address, body.store_id) for address in variants)]
        await draft.prepare(members)
        for member in dict.fromkeys(members):
            # A translation that was deleted earlier was meant to go.
            if (own := await _last(draft, member)) and own[0] == change_id:
                authorise(draft.change, member)
                await draft.stage(member, own[1])
        return WrittenDocument(path=str(path), rev=await draft.rev(path), changeId=draft.change.id)

    return await commit_request(call, body, plan, body.path.rpartition("/")[2])


async def _last(draft: Draft, path: DocPath) -> tuple[str, Json] | None:
    """The change that deleted the document, and what it held until then."""
    if await draft.stored(path) is not None or (deletion := await draft.deletion(path)) is None:
        return None
    deleting = await find_revision(draft, path, deletion["rev"])
    before = await find_revision(draft, path, deletion["rev"] - 1)
    if not deleting or not before or "purged" in before or before["values"] is None:
        return None
    return deleting["changeId"], before["values"]
