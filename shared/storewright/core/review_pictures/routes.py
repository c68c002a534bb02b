"""Takes a page's pictures before and after, on demand, and keeps them."""

import asyncio
import base64
import time
from contextlib import suppress
from typing import Literal, cast

from storewright.api.contracts import review_pictures as routes
from storewright.api.contracts.looks import WHOLE_HEIGHT, Seen
from storewright.api.contracts.review_pictures import (
    BeforeAndAfter,
    ChangedRegion,
    MarkedPicture,
    PicturedBody,
    PicturedPages,
    PicturesBody,
)
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call, implements
from storewright.core.comparison.reader import entry_documents
from storewright.core.comparison.routes import source_of
from storewright.core.looks.routes import whole_page
from storewright.core.past.pins import save_pins
from storewright.core.review_pictures.pages import pages_showing
from storewright.core.review_pictures.sides import Side, sides_of
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.media.differences import Marked, compare
from storewright.storage.records import Contended, Put, Shelf, get

_KEPT_SECONDS = 7 * 86400
_PINNED_SECONDS = 600
# Base64 of both, well within one commit.
_MAX_KEPT_BYTES = 6 * 2**20


@implements(routes.PICTURED_PAGES)
async def pictured_pages(call: Call, body: PicturedBody) -> PicturedPages:
    source = await source_of(call, body)
    documents = await entry_documents(source, body.path)
    before, after = await sides_of(source)
    sites = [await before.site(call), await after.site(call)]
    # What is deleted is used only by the site that still has it.
    edition = await (before if documents[-1].after is None else after).edition(call)
    paths = list(dict.fromkeys(each.path for each in documents))
    return PicturedPages(pages=await pages_showing(paths, edition, sites))


@implements(routes.PICTURES)
async def pictures(call: Call, body: PicturesBody) -> BeforeAndAfter:
    sides = await sides_of(await source_of(call, body))
    identities = [await side.identity(call) for side in sides]
    key = Shelf("reviewPictures", body.store_id).key(digest(identities, body.page, body.width))
    if kept := await get(call.documents, key):
        return cast(BeforeAndAfter, kept.data)

    page = DocPath.stored(body.page) if "/" in body.page.strip("/") else None
    addresses = [
        await (await side.site(call)).address_at(page) if page and page.is_content else None for side in sides
    ]
    if not any(addresses):
        raise ApiError("not_found", "Visitors get no such page, before or after.")
    taken = [await _take(call, side, at, body.width) for side, at in zip(sides, addresses, strict=True)]
    pngs = [base64.b64decode(seen["picture"]["data"]) if seen else None for seen in taken]
    before, after = await asyncio.to_thread(compare, *pngs)
    answer = BeforeAndAfter()
    if left_out := _left_out([seen for seen in taken if seen]):
        answer["leftOut"] = left_out
    if before and addresses[0]:
        answer["before"] = _shown(before, addresses[0])
    if after and addresses[1]:
        answer["after"] = _shown(after, addresses[1])
    # An edit made meanwhile may be in the pictures, which then are not of what the key names.
    is_settled = identities == [await side.identity(call) for side in sides]
    if is_settled and sum(len(each.webp) for each in (before, after) if each) * 4 // 3 < _MAX_KEPT_BYTES:
        with suppress(Contended):
            await call.documents.commit([Put(key, dict(answer), expires=time.time() + _KEPT_SECONDS)])
    return answer


async def _take(call: Call, side: Side, address: str | None, width: int) -> Seen | None:
    if address is None:
        return None
    proposed = None
    if side.pins:
        # The site function shows pins that it finds under a link's id. No link has this one.
        proposed = new_id("link")
        await save_pins(
            call.documents, side.space.store_id, proposed, side.pins, time.time() + _PINNED_SECONDS
        )
    return await whole_page(call, side.space, address, width, proposed)


def _left_out(taken: list[Seen]) -> list[Literal["outside", "end"]]:
    left_out: list[Literal["outside", "end"]] = []
    if any(finding["check"] == "not_loaded" for seen in taken for finding in seen["findings"]):
        left_out.append("outside")
    if any(seen["picture"]["height"] == WHOLE_HEIGHT for seen in taken):
        left_out.append("end")
    return left_out


def _shown(picture: Marked, address: str) -> MarkedPicture:
    return MarkedPicture(
        mimeType="image/webp",
        data=base64.b64encode(picture.webp).decode(),
        width=picture.width,
        height=picture.height,
        address=address,
        regions=[
            ChangedRegion(left=left, top=top, width=right - left, height=bottom - top)
            for left, top, right, bottom in picture.boxes
        ],
    )
