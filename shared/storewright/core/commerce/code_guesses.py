"""Keeps a visitor from finding a discount code by trying many."""

import time

from storewright.content.commerce.discounts import discount_named, folded
from storewright.content.words.refusals import VisitorError
from storewright.core.commerce.orders import commerce_settings
from storewright.core.space import View
from storewright.ids import digest
from storewright.storage.records import DocumentStore, Put, get, retrying

_MAX_WRONG = 20
_REMEMBERED_RIGHT = 20
_WINDOW_SECONDS = 3600


async def admit_code(view: View, documents: DocumentStore, visitor: str, code: str | None) -> None:
    """Refuses a code that is new from this visitor, right or wrong, once they have tried too many wrong ones.

    A right one is saved too before it is admitted. Otherwise it would pass among any number sent at once.
    """
    if not code or not code.strip():
        return
    settings = await commerce_settings(view)
    if not settings.get("discounts"):
        return
    key = view.space.shelf("formSenders").key(f"codes-{visitor}")
    mark = digest(folded(code))[:24]
    is_right = discount_named(code, settings) is not None

    async def attempt() -> None:
        now = time.time()
        record = await get(documents, key)
        tried = record.data if record else {"right": [], "wrong": {}}
        right = tried["right"]
        wrong = {each: at for each, at in tried["wrong"].items() if at > now - _WINDOW_SECONDS}
        if mark in right or mark in wrong:
            return
        if len(wrong) >= _MAX_WRONG:
            raise VisitorError("busy", "manyCodes")
        if is_right:
            right = [*right, mark][-_REMEMBERED_RIGHT:]
        else:
            wrong[mark] = now
        await documents.commit(
            [Put(key, {"right": right, "wrong": wrong}, record, expires=now + _WINDOW_SECONDS)]
        )

    await retrying(attempt)
