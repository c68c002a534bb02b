"""What a browser's cart holds between requests, and how the cart's forms change it."""

import json
from base64 import urlsafe_b64decode
from collections.abc import Mapping
from contextlib import suppress

from storewright.api.contracts.commerce import MAX_CODE, MAX_LINES, MAX_QUANTITY, Cart, CartLine, Order
from storewright.content.words.refusals import VisitorError
from storewright.crypto import base64url
from storewright.jsontext import Json, encode

_ADDRESS = ("line1", "line2", "postalCode", "city", "region")
_DETAILS = ("name", "email", "address", "note", *_ADDRESS)

Quantities = dict[tuple[str, str], int]


def packed(cart: Cart) -> str:
    return base64url(encode(cart.model_dump(by_alias=True, exclude_none=True)))


def unpacked(text: str) -> Cart:
    """The cart in a cookie or a form; an empty one if it cannot be read."""
    with suppress(ValueError):
        return Cart.model_validate_json(urlsafe_b64decode(text + "=="))
    return Cart()


def details_in(typed: Mapping[str, object]) -> dict[str, str]:
    """What a buyer has typed about themselves."""
    return {key: text.strip() for key in _DETAILS if isinstance(text := typed.get(key), str)}


def unpacked_details(text: str) -> dict[str, str]:
    with suppress(ValueError, RecursionError):
        if isinstance(typed := json.loads(urlsafe_b64decode(text + "==")), dict):
            return details_in(typed)
    return {}


def customer_in(details: dict[str, str], country: str | None) -> Json:
    """A checkout's `customer`. A shop's own form may ask for the address as one text."""
    customer: Json = {key: details.get(key, "") for key in ("name", "email", "address", "note")}
    if "line1" in details:
        customer["address"] = {key: details.get(key, "") for key in _ADDRESS} | {"country": country}
    return customer


def as_typed(order: Order) -> tuple[Cart, dict[str, str]]:
    """The cart and the details that an order was made from."""
    choices = {key: order.get(key) for key in ("locale", "code", "country")}
    if "shippingMethod" in order:
        choices["shippingMethod"] = order["shippingMethod"]["id"]
    quantities = {(line["product"], line["sku"]): line["quantity"] for line in order["lines"]}
    customer = order["customer"]
    details = details_in({**customer, **customer.get("postalAddress", {})})
    return with_quantities(Cart.parse(choices), quantities), details


def quantities_of(cart: Cart) -> Quantities:
    return {(item.product, item.sku): item.quantity for item in cart.items}


def with_quantities(cart: Cart, quantities: Quantities) -> Cart:
    items = [
        CartLine(product=product, sku=sku, quantity=min(quantity, MAX_QUANTITY))
        for (product, sku), quantity in quantities.items()
        if quantity
    ]
    if len(items) > MAX_LINES:
        raise VisitorError("invalid", "cartFull")
    return Cart.parse(cart.model_dump(by_alias=True) | {"items": items})


def _quantity(typed: str) -> int:
    if not typed.isdecimal() or len(typed) > 6:
        raise VisitorError("invalid", "quantity")
    return int(typed)


def with_line_changed(cart: Cart, posted: dict[str, str]) -> Cart:
    """The cart after a form that adds to one line, sets its quantity, or removes it."""
    typed = _quantity(posted.get("set") or posted.get("quantity") or "1")
    if not posted.get("sku"):
        raise VisitorError("invalid", "chooseVariant")
    quantities = quantities_of(cart)
    changed = (posted.get("product", ""), posted["sku"])
    if "remove" in posted:
        quantities[changed] = 0
    elif "set" in posted:
        quantities[changed] = typed
    else:
        quantities[changed] = quantities.get(changed, 0) + typed
    return with_quantities(cart, quantities)


def with_typed_quantities(shown: Cart, posted: dict[str, str]) -> Cart:
    """The cart that a page showed, with what its `quantity.N` and `removeLine` say."""
    quantities = quantities_of(shown)
    for index, line in enumerate(quantities):
        if posted.get("removeLine") == str(index):
            quantities[line] = 0
        elif f"quantity.{index}" in posted:
            quantities[line] = _quantity(posted[f"quantity.{index}"])
    return with_quantities(shown, quantities)


def with_choices(cart: Cart, posted: dict[str, str]) -> Cart:
    """The cart with the code, country and way of shipping that a form names. A blank takes one away."""
    choices = {
        key: posted[key].strip() or None for key in ("code", "country", "shippingMethod") if key in posted
    }
    if code := choices.get("code"):
        choices["code"] = code[:MAX_CODE]
    return Cart.parse(cart.model_dump(by_alias=True) | choices)
