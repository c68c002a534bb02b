"""Prices, and a cart's sums in exact decimals."""

from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from storewright.jsontext import Json

MAX_PRICE = 10**12


class CartSums(NamedTuple):
    subtotal: Decimal
    shipping: Decimal
    tax: Decimal
    total: Decimal
    # In percent.
    tax_rate: Decimal
    is_tax_included: bool


def is_amount(value: object, most: int = MAX_PRICE) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= most


def rounded(amount: float | Decimal | None, currency: str) -> Decimal:
    """The amount in whole smallest units of the currency, with a half rounded up."""
    from babel.numbers import get_currency_precision

    smallest_unit = Decimal(10) ** -get_currency_precision(currency)
    return Decimal(str(amount or 0)).quantize(smallest_unit, ROUND_HALF_UP)


def sums_of(amounts: list[Decimal], currency: str, settings: Json) -> CartSums:
    """What lines of these amounts come to, by the tax and shipping of setup/commerce."""
    subtotal = rounded(sum(amounts), currency)
    shipping = rounded(0, currency)
    if amounts:
        shipping = _shipping_price(subtotal, currency, settings.get("shipping") or {})
    tax_settings = settings.get("tax") or {}
    rate = Decimal(str(tax_settings.get("rate") or 0))
    is_included = tax_settings.get("included") is not False
    taxed = subtotal + shipping
    if is_included:
        tax = rounded(taxed * rate / (100 + rate), currency)
        total = taxed
    else:
        tax = rounded(taxed * rate / 100, currency)
        total = taxed + tax
    return CartSums(subtotal, shipping, tax, total, rate, is_included)


def _shipping_price(subtotal: Decimal, currency: str, shipping: Json) -> Decimal:
    free_from = shipping.get("freeFrom")
    is_free = free_from is not None and subtotal >= rounded(free_from, currency)
    return rounded(0 if is_free else shipping.get("price"), currency)
