"""The routes behind tools that make or find an image, and so hold its bytes themselves."""

import base64
import binascii
import time

from pydantic import Field

from storewright.api.contracts.route import WriteBody
from storewright.content.files.names import attachment_blob, named_file
from storewright.core.calls import Call, Route, Routes
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.commits.receipts import Receipt
from storewright.core.files.intake import Arrival, image_arrival, image_field
from storewright.core.files.records import authorise_file
from storewright.core.journal import ChangeSet
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.media.budgets import stored_bytes
from storewright.storage.records import Delete, Put, get, retrying

# Longer than making an image takes. A repeat waits this long only if the first try died.
_CLAIM_SECONDS = 180


class ImageBody(WriteBody):
    name: str
    schema_id: str | None = None
    field: str | None = None
    alt: str | None = Field(default=None, max_length=1000)


class ClaimBody(ImageBody):
    release: bool = False


class AddBody(ImageBody):
    # In base64.
    data: str = ""
    attachment: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_]{1,100}/[0-9a-f]{32}$")


async def claim(call: Call, body: ClaimBody) -> Json:
    """Before costly work: gives the `earlier` answer, or `busy` while another try holds the same key."""
    receipt, view = Receipt.of(call.caller, body), call.view(body)
    key = view.space.shelf("claims").key(receipt.key.id)

    async def attempt() -> Json:
        # In this order, since a try saves its answer before it lets go.
        held = await get(call.documents, key)
        if body.release:
            await call.documents.commit([Delete(held)] if held else [])
            return {}
        if (earlier := await receipt.earlier_answer(call.view(body), dict)) is not None:
            return {"earlier": earlier}
        await _declaration(call, body)
        if held and held.data["until"] > time.time():
            return {"busy": True}
        if body.idempotency_key:
            until = time.time() + _CLAIM_SECONDS
            await call.documents.commit([Put(key, {"until": until}, held, expires=until)])
        return {}

    return await retrying(attempt)


async def add_image(call: Call, body: AddBody) -> Json:
    receipt = Receipt.of(call.caller, body)
    if (earlier := await receipt.earlier_answer(call.view(body), dict)) is not None:
        return earlier
    arrival = await _arrival(call, body, await _declaration(call, body))

    async def plan(draft: Draft) -> Json:
        return await arrival.stage(draft, alt=body.alt)

    return await commit(call.documents, ChangeSet.of(call.caller, body), plan, receipt=receipt, queue="files")


def decoded(data: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except (binascii.Error, ValueError):
        raise ApiError("invalid", '"data" must be base64.') from None


async def _declaration(call: Call, body: ImageBody) -> Json:
    view, path = call.view(body), named_file(body.name)
    await view.root()
    authorise(ChangeSet.of(call.caller, body), path)
    authorise_file(call.caller, path, "image/*")
    return await image_field(view, body.schema_id, body.field) or {}


async def _arrival(call: Call, body: AddBody, declaration: Json) -> Arrival:
    blob = attachment_blob(body.store_id, body.attachment) if body.attachment else None
    facts = await call.blobs.facts(blob) if blob else None
    async with stored_bytes.reserve(facts.size if facts else len(body.data)):
        content = await call.blobs.get(blob) if blob else decoded(body.data)
        if content is None:
            raise ApiError("not_found", "There is no such attachment. Use the address that came with it.")
        return await image_arrival(call.blobs, body.store_id, named_file(body.name), content, declaration)


ROUTES: Routes = {
    "/project/images/claim": Route(ClaimBody, "files.write", claim),
    "/project/images/add": Route(AddBody, "files.write", add_image),
}
