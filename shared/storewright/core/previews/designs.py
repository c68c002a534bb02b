"""Designs that have been shown and not committed. They are no part of the store, and are kept for a week."""

import time
from typing import cast

from storewright.api.contracts import previews
from storewright.api.contracts.previews import (
    ColoursBody,
    DesignPreview,
    MainColours,
    NewDesignPreview,
    PreviewDesignBody,
    ReadDesignBody,
)
from storewright.api.contracts.site import SPECIMEN
from storewright.content.design.css import css_problems
from storewright.content.design.tokens import design_problems
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import attachment_blob, file_path
from storewright.core.access.makers import link_claims
from storewright.core.calls import Call, implements
from storewright.core.files.records import blob_name, stored_file
from storewright.core.hosts import preview_url
from storewright.core.render.specimen import specimen
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.media.budgets import stored_bytes
from storewright.media.sniffing import MAX_IMAGE_BYTES
from storewright.storage.records import Put

_KEPT_SECONDS = 7 * 24 * 3600


async def find_preview(view: View, preview_id: str) -> DesignPreview:
    record = await view.record(view.space.shelf("designPreviews").key(preview_id[:100]))
    if record is None:
        raise ApiError("not_found", "There is no such preview. Call previewDesign, and use its previewId.")
    return cast(DesignPreview, record.data)


@implements(previews.PREVIEW_DESIGN)
async def make_preview(call: Call, body: PreviewDesignBody) -> NewDesignPreview:
    if problems := [*design_problems(body.tokens), *css_problems(body.css, scoped=True)]:
        raise ApiError("invalid", " ".join(problems[:8]))
    view = call.view(body)
    name = (await view.root())["name"]
    design = dict(await view.stored(DocPath("setup", "design")) or {})
    for group, tokens in body.tokens.items():
        if isinstance(tokens, dict):
            design[group] = (design.get(group) or {}) | tokens
        else:
            design[group] = tokens
    preview: DesignPreview = {"tokens": body.tokens, "html": specimen(design, name, body.html, body.css)}
    preview_id = new_id("dsn")
    demo = Space(body.store_id, "demo")
    key = demo.shelf("designPreviews").key(preview_id)
    await call.documents.commit([Put(key, dict(preview), expires=time.time() + _KEPT_SECONDS)])
    answer: NewDesignPreview = {"previewId": preview_id, "tokens": body.tokens, "html": preview["html"]}
    if origin := call.hosts.origin_of(demo):
        claims = link_claims(call.caller, body.store_id)
        answer["url"] = preview_url(call.signer, origin, claims, SPECIMEN.url(id=preview_id))
    return answer


@implements(previews.READ_DESIGN)
async def read_preview(call: Call, body: ReadDesignBody) -> DesignPreview:
    return await find_preview(call.view(body, "demo"), body.preview_id)


@implements(previews.READ_COLOURS)
async def read_colours(call: Call, body: ColoursBody) -> MainColours:
    from storewright.media.images import main_colours

    blob = None
    if body.path.startswith("attachment:"):
        blob = attachment_blob(body.store_id, body.path.removeprefix("attachment:"))
    elif file := await stored_file(call.view(body), file_path(body.path, body.store_id)):
        if file["size"] > MAX_IMAGE_BYTES:
            raise ApiError("too_large", f"An image is at most {MAX_IMAGE_BYTES // 2**20} MiB.")
        blob = blob_name(body.store_id, file)
    if blob and (facts := await call.blobs.facts(blob)):
        async with stored_bytes.reserve(facts.size):
            return {"colours": await main_colours(await call.blobs.get(blob) or b"")}
    raise ApiError("not_found", "There is no such picture. listStoreFiles shows what there is.")
