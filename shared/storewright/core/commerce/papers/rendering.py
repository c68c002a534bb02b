"""Renders an order's invoice or mail, from the store as it stood at one moment."""

import logging
from decimal import Decimal
from functools import partial

from storewright.content.documents.paths import DocPath
from storewright.core.commerce.as_ordered import COMMERCE, AsOrdered
from storewright.core.commerce.orders import AddressedOrder, public
from storewright.core.commerce.papers.built_in import built_in
from storewright.core.commerce.papers.supplements import as_full_invoice, with_discount, with_test_mark
from storewright.core.documents.site_reader import StoreReader
from storewright.core.letters import Letter
from storewright.core.render.mail import render_store_template
from storewright.core.render.values import text_of
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json

_CONFIRMATION = "order-confirmation"
_log = logging.getLogger(__name__)


@frozen
class Paper:
    subject: str
    html: str
    text: str
    # A template or an element that it shows has been changed since.
    is_outdated: bool


async def invoice(view: View, origin: str, order: AddressedOrder) -> Paper:
    past = AsOrdered(view, order, order["at"])
    values = await _values(past, order)
    if own := await _own(past, "invoice"):
        own = own | {"data": as_full_invoice(text_of(own.get("data")), order, values)}
    return await _rendered(past, origin, order["locale"], "invoice", own, values)


async def order_mail(view: View, origin: str, order: AddressedOrder, letter: Letter) -> Paper:
    """The mail for the letter's event, from the templates of the moment when that happened."""
    past = AsOrdered(view, order, letter.get("at", order["at"]))
    values = await _values(past, order)
    event = letter.get("event", "placed")
    if letter["to"] == "shop":
        template_id = "order-notice"
    else:
        template_id = _CONFIRMATION if event == "placed" else f"order-{event}"
    own = await _own(past, template_id)
    if own is None and template_id == "order-paid" and "payment" in order:
        # For an order that is paid online, this mail is the confirmation.
        own = await _own(past, _CONFIRMATION)
    if own:
        own = own | {"data": with_test_mark(with_discount(text_of(own.get("data")), values), values)}
    if "refund" in letter:
        values["refund"] = next(each for each in order["refunds"] if each["id"] == letter["refund"])
    locale = await past.default_locale() if letter["to"] == "shop" else order["locale"]
    return await _rendered(past, origin, locale, template_id, own, values)


async def _own(past: AsOrdered, template_id: str) -> Json | None:
    return await past.values(DocPath("templates/store", template_id))


async def _rendered(
    past: AsOrdered, origin: str, locale: str, template_id: str, own: Json | None, values: Json
) -> Paper:
    """A template that could not be rendered then never can be, so the built-in one stands in for it."""
    standard = built_in(template_id) or {}
    render = partial(
        render_store_template, StoreReader(past), "", values, locale=locale, origin=origin, now=past.moment
    )
    try:
        rendered = await render(fallback=standard | (own or {}))
    except ApiError as error:
        if error.code != "invalid":
            raise
        _log.error("The %s of %s fell back to the built-in one.", template_id, past.space.store_id)
        rendered = await render(fallback=standard)
    return Paper(rendered.subject, rendered.html, rendered.text, past.has_old_markup)


async def _values(past: AsOrdered, order: AddressedOrder) -> Json:
    settings = await past.values(COMMERCE) or {}
    seller = settings.get("seller") or {}
    state = _state(order)
    return {
        **public(order),
        "state": state,
        "stateWord": f"order.state-{state}",
        "hasDiscount": bool(Decimal(order.get("discount", 0))),
        "customer": {**order["customer"], "addressLines": _lines(order["customer"]["address"])},
        "seller": {
            "name": seller.get("name") or (await past.values(past.space.root) or {}).get("name"),
            "addressLines": _lines(seller.get("address")),
            "email": seller.get("email") or "",
            "taxId": seller.get("taxId") or "",
        },
        "howToPay": _lines((settings.get("payment") or {}).get("instructions")),
    }


def _lines(text: str | None) -> list[str]:
    return [line for line in (text or "").splitlines() if line.strip()]


def _state(order: AddressedOrder) -> str:
    status = order["status"]
    if status == "invoiced":
        if not Decimal(order["total"]):
            return "free"
        return "released" if order.get("released") else "due"
    if status == "pending" and order.get("isProcessing"):
        return "processing"
    return "cancelled" if status == "lapsed" else status
