"""A mail that is still to be sent. It names what it is about, and holds nothing that a visitor wrote."""

import time
from typing import Literal, NotRequired, TypedDict, cast

from storewright.content.documents.paths import WEB_SETTINGS, Env
from storewright.core.due.records import DUE, due_in, due_key, due_put
from storewright.core.space import View
from storewright.ids import digest
from storewright.storage.records import Key, Put, Query, Record

Recipient = Literal["buyer", "shop"]
OrderEvent = Literal["placed", "processing", "paid", "shipped", "cancelled", "refunded"]


class NoticeInput(TypedDict):
    key: str
    label: str
    isEmail: bool
    # For a select: what the visitor read for the option that they chose.
    optionLabel: NotRequired[str | None]


class Notice(TypedDict):
    """What a form's notice needs of its definition, which may have changed by the time it is sent."""

    template: str
    inputs: list[NoticeInput]


class Letter(TypedDict):
    env: Env
    # The order's, the entry's or the release's.
    id: str
    to: Recipient
    # The site's address, for links. If empty, the one that it has when the mail is sent.
    origin: str
    # Only for an entry.
    notice: NotRequired[Notice]
    isRelease: NotRequired[bool]
    # Only for what became of an order after it was placed: what, when, and the id of a refund.
    event: NotRequired[OrderEvent]
    at: NotRequired[str]
    refund: NotRequired[str]
    # Whoever noted it could not tell whether mail is set up. If it is not, that is no failure.
    isOptional: NotRequired[bool]
    # Digests of those of the shop's addresses that have the mail, and that have refused it for good.
    reached: NotRequired[list[str]]
    refused: NotRequired[list[str]]


def letter_key(store_id: str, letter: Letter) -> Key:
    return due_key("mail", store_id, _name(letter))


def letter_put(store_id: str, letter: Letter, over: Record | None = None) -> Put:
    return due_put("mail", store_id, time.time(), dict(letter), _name(letter), over)


def occasion_of(letter: Letter) -> list[str]:
    """What tells the letter from the others to the same reader on the same order."""
    return [part for part in (letter.get("at"), letter.get("event"), letter.get("refund")) if part]


def _name(letter: Letter) -> str:
    name = f"{letter['env']}/{letter['id']}/{letter['to']}"
    occasion = occasion_of(letter)
    return f"{name}/{digest(*occasion)[:16]}" if occasion else name


async def waiting_letters(view: View, about: str) -> list[Letter]:
    prefix = due_key("mail", view.space.store_id, f"{view.space.env}/{about}/").id
    records = await view.documents.query(Query(DUE).starting_with(prefix))
    return [cast(Letter, due_in(record)["args"]) for record in records]


async def shop_addresses(view: View) -> list[str]:
    return (await view.stored(WEB_SETTINGS) or {}).get("notify") or []
