"""Prices, and a cart's sums in exact decimals."""

import math
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import NamedTuple

from storewright.jsontext import Json

MAX_PRICE = 10**12


class LineAmount(NamedTuple):
    amount: Decimal
    is_tax_exempt: bool


class Terms(NamedTuple):
    """What setup/commerce says of one cart."""

    # One of `discounts`, or nothing.
    discount: Json
    # One of `shipping.methods`, or `shipping` itself.
    shipping: Json
    # In percent.
    tax_rate: Decimal
    is_tax_included: bool


class CartSums(NamedTuple):
    subtotal: Decimal
    discount: Decimal
    shipping: Decimal
    tax: Decimal
    total: Decimal


def is_amount(value: object, most: int = MAX_PRICE) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= most


def rounded(amount: float | Decimal | None, currency: str) -> Decimal:
    """The amount in whole smallest units of the currency, with a half rounded up."""
    from babel.numbers import get_currency_precision

    smallest_unit = Decimal(10) ** -get_currency_precision(currency)
    return Decimal(str(amount or 0)).quantize(smallest_unit, ROUND_HALF_UP)


def _rounded_exactly(amount: Fraction, currency: str) -> Decimal:
    from babel.numbers import get_currency_precision

    places = get_currency_precision(currency)
    return Decimal(math.floor(amount * 10**places + Fraction(1, 2))).scaleb(-places)


def sums_of(lines: list[LineAmount], currency: str, terms: Terms) -> CartSums:
    """What these lines come to. Each sum is rounded once, and the total is made of the rounded sums."""
    subtotal = rounded(sum(line.amount for line in lines), currency)
    discount = discount_on(subtotal, currency, terms.discount)
    shipping = shipping_price(subtotal - discount, currency, terms.shipping if lines else {})
    payable = subtotal - discount + shipping
    taxed = Fraction(payable) * _taxed_share(lines)
    rate = Fraction(terms.tax_rate)
    tax = _rounded_exactly(taxed * rate / (100 + rate if terms.is_tax_included else 100), currency)
    return CartSums(subtotal, discount, shipping, tax, payable if terms.is_tax_included else payable + tax)


def discount_on(subtotal: Decimal, currency: str, discount: Json) -> Decimal:
    if discount.get("percent"):
        return _rounded_exactly(Fraction(subtotal) * Fraction(str(discount["percent"])) / 100, currency)
    return min(subtotal, rounded(discount.get("amount"), currency))


def shipping_price(goods: Decimal, currency: str, shipping: Json) -> Decimal:
    """`goods` is what the lines cost after the discount."""
    free_from = shipping.get("freeFrom")
    is_free = free_from is not None and goods >= rounded(free_from, currency)
    return rounded(0 if is_free else shipping.get("price"), currency)


def _taxed_share(lines: list[LineAmount]) -> Fraction:
    """The discount and the shipping follow the goods, so the same share of them is taxed."""
    taxed = [line.amount for line in lines if not line.is_tax_exempt]
    if whole := sum(line.amount for line in lines):
        return Fraction(sum(taxed)) / Fraction(whole)
    return Fraction(1 if taxed else 0)


def tax_rate_for(country: str | None, settings: Json) -> Decimal:
    tax = settings.get("tax") or {}
    rate = (tax.get("countries") or {}).get(country)
    return Decimal(str((tax.get("rate") if rate is None else rate) or 0))
