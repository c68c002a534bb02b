"""A mail that is still to be sent. It names what it is about, and holds nothing that a visitor wrote."""

import time
from typing import Literal, NotRequired, TypedDict

from storewright.content.documents.paths import WEB_SETTINGS, Env
from storewright.core.due.records import due_key, due_put
from storewright.core.space import View
from storewright.storage.records import Key, Put, Record

Recipient = Literal["buyer", "shop"]


class NoticeInput(TypedDict):
    key: str
    label: str
    isEmail: bool


class Notice(TypedDict):
    """What a form's notice needs of its definition, which may have changed by the time it is sent."""

    template: str
    inputs: list[NoticeInput]


class Letter(TypedDict):
    env: Env
    # The order's, the entry's or the release's.
    id: str
    to: Recipient
    # The site's address, for links.
    origin: str
    # Only for an entry.
    notice: NotRequired[Notice]
    isRelease: NotRequired[bool]
    # Whoever noted it could not tell whether mail is set up. If it is not, that is no failure.
    isOptional: NotRequired[bool]
    # Digests of those of the shop's addresses that have the mail, and that have refused it for good.
    reached: NotRequired[list[str]]
    refused: NotRequired[list[str]]


def letter_key(store_id: str, letter: Letter) -> Key:
    return due_key("mail", store_id, _name(letter))


def letter_put(store_id: str, letter: Letter, over: Record | None = None) -> Put:
    return due_put("mail", store_id, time.time(), dict(letter), _name(letter), over)


def _name(letter: Letter) -> str:
    return f"{letter['env']}/{letter['id']}/{letter['to']}"


async def shop_addresses(view: View) -> list[str]:
    return (await view.stored(WEB_SETTINGS) or {}).get("notify") or []
