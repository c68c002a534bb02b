"""Designs that have been shown and not committed. They are no part of the store, and are kept for a week."""

import time

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.content.design.css import css_problems
from storewright.content.design.tokens import design_problems
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import attachment_blob, file_path
from storewright.core.access.makers import link_claims
from storewright.core.calls import Call, Route, Routes
from storewright.core.files.records import blob_name
from storewright.core.hosts import SPECIMEN_PATH, preview_url
from storewright.core.render.specimen import specimen
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.jsontext import Json
from storewright.media.budgets import stored_bytes
from storewright.media.sniffing import MAX_IMAGE_BYTES
from storewright.storage.records import Put

_KEPT_SECONDS = 7 * 24 * 3600


class NewPreview(StoreBody):
    tokens: Json
    html: str | None = Field(default=None, max_length=40_000)
    css: str = Field(default="", max_length=20_000)


class PreviewBody(StoreBody):
    preview_id: str = Field(max_length=100)


class PictureBody(StoreBody):
    # A file's path, or the address of a chat's attachment.
    path: str = Field(max_length=500, pattern=r"^(attachment:[A-Za-z0-9_]{1,100}/[0-9a-f]{32}|[^:]+)$")


async def find_preview(view: View, preview_id: str) -> Json:
    record = await view.record(view.space.shelf("designPreviews").key(preview_id[:100]))
    if record is None:
        raise ApiError("not_found", "There is no such preview. Call previewDesign, and use its previewId.")
    return record.data


async def make(call: Call, body: NewPreview) -> Json:
    """Keep these tokens with a page that shows them over the store's own."""
    if problems := [*design_problems(body.tokens), *css_problems(body.css, scoped=True)]:
        raise ApiError("invalid", " ".join(problems[:8]))
    view, demo, preview_id = call.view(body), Space(body.store_id, "demo"), new_id("dsn")
    name = (await view.root())["name"]
    current = await view.stored(DocPath("setup", "design")) or {}
    groups = {k: (current.get(k) or {}) | v if isinstance(v, dict) else v for k, v in body.tokens.items()}
    preview = {"tokens": body.tokens, "html": specimen(current | groups, name, body.html, body.css)}
    key = demo.shelf("designPreviews").key(preview_id)
    await call.documents.commit([Put(key, preview, expires=time.time() + _KEPT_SECONDS)])
    if origin := call.hosts.origin_of(demo):
        claims = link_claims(call.caller, body.store_id)
        preview = preview | {"url": preview_url(call.signer, origin, claims, SPECIMEN_PATH + preview_id)}
    return {"previewId": preview_id, **preview}


async def read(call: Call, body: PreviewBody) -> Json:
    return await find_preview(call.view(body, "demo"), body.preview_id)


async def colours(call: Call, body: PictureBody) -> Json:
    """The main colours of a picture in the store or in a chat."""
    from storewright.media.images import main_colours

    if body.path.startswith("attachment:"):
        blob = attachment_blob(body.store_id, body.path.removeprefix("attachment:"))
    else:
        values = await call.view(body).stored(file_path(body.path, body.store_id))
        if values and values["size"] > MAX_IMAGE_BYTES:
            raise ApiError("too_large", f"An image is at most {MAX_IMAGE_BYTES // 2**20} MiB.")
        blob = blob_name(body.store_id, values) if values else ""
    if blob and (facts := await call.blobs.facts(blob)):
        async with stored_bytes.reserve(facts.size):
            return {"colours": await main_colours(await call.blobs.get(blob) or b"")}
    raise ApiError("not_found", "There is no such picture. listStoreFiles shows what there is.")


ROUTES: Routes = {
    "/project/design/preview": Route(NewPreview, "styles.write", make),
    "/project/design/read": Route(PreviewBody, "store.read", read),
    "/project/design/colours": Route(PictureBody, "store.read", colours),
}
