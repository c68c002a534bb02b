"""The routes behind tools that make or find an image, and so hold its bytes themselves."""

import base64
import binascii
import time

from storewright.api.contracts import files
from storewright.api.contracts.files import AddImageBody, ClaimImageBody, ImageBody, ImageClaim, SavedFile
from storewright.content.fields.records import ImageOptions
from storewright.content.files.names import attachment_blob, named_file
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.commits.receipts import Receipt
from storewright.core.files.intake import IncomingFile, image_field, incoming_image
from storewright.core.files.records import authorise_file
from storewright.core.journal.change_set import ChangeSet
from storewright.errors import ApiError
from storewright.media.budgets import stored_bytes
from storewright.storage.records import Delete, Put, get, retrying

# Longer than making an image takes. A repeat waits this long only if the first try died.
_CLAIM_SECONDS = 180


@implements(files.CLAIM_IMAGE)
async def claim(call: Call, body: ClaimImageBody) -> ImageClaim:
    """Runs before costly work, so that a repeat neither pays for it again nor races the first try."""
    receipt = Receipt.of(call.caller, body)
    key = call.view(body).space.shelf("claims").key(receipt.key.id)

    async def attempt() -> ImageClaim:
        # In this order, since a try saves its answer before it lets go.
        held = await get(call.documents, key)
        if body.release:
            await call.documents.commit([Delete(held)] if held else [])
            return {}
        if (earlier := await receipt.earlier_answer(call.view(body), SavedFile)) is not None:
            return {"earlier": earlier}
        await _checked_options(call, body)
        if held and held.data["until"] > time.time():
            return {"busy": True}
        if body.idempotency_key:
            until = time.time() + _CLAIM_SECONDS
            await call.documents.commit([Put(key, {"until": until}, held, expires=until)])
        return {}

    return await retrying(attempt)


@implements(files.ADD_IMAGE)
async def add_image(call: Call, body: AddImageBody) -> SavedFile:
    receipt = Receipt.of(call.caller, body)
    if (earlier := await receipt.earlier_answer(call.view(body), SavedFile)) is not None:
        return earlier
    image = await _incoming(call, body, await _checked_options(call, body))

    async def plan(draft: Draft) -> SavedFile:
        return await image.stage(draft, alt=body.alt)

    return await commit(call, ChangeSet.of(call.caller, body), plan, receipt=receipt, queue="files")


def decoded(data: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except (binascii.Error, ValueError):
        raise ApiError("invalid", '"data" must be base64.') from None


async def _checked_options(call: Call, body: ImageBody) -> ImageOptions:
    """Refuses an image that the caller may not add. Gives what its field asks of it."""
    view = call.view(body)
    path = named_file(body.name)
    await view.root()
    authorise(ChangeSet.of(call.caller, body), path)
    authorise_file(call.caller, path, "image/*")
    return await image_field(view, body.schema_id, body.field) or {}


async def _incoming(call: Call, body: AddImageBody, options: ImageOptions) -> IncomingFile:
    blob = attachment_blob(body.store_id, body.attachment) if body.attachment else None
    facts = await call.blobs.facts(blob) if blob else None
    async with stored_bytes.reserve(facts.size if facts else len(body.data)):
        content = await call.blobs.get(blob) if blob else decoded(body.data)
        if content is None:
            raise ApiError("not_found", "There is no such attachment. Use the address that came with it.")
        return await incoming_image(call.blobs, body.store_id, named_file(body.name), content, options)
