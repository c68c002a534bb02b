"""A shop's settings, which are the document setup/commerce."""

import re
from collections.abc import Iterator

from storewright.content.commerce.countries import country_codes
from storewright.content.commerce.discounts import discount_problems
from storewright.content.commerce.pricing import is_amount
from storewright.content.commerce.shipping import method_problems
from storewright.frozen import frozen
from storewright.jsontext import Json

# A setting's type, or for a number the most that it may be.
_TypeOrMost = type[bool] | type[str] | int
_PARTS: dict[str, dict[str, _TypeOrMost]] = {
    "tax": {"rate": 100, "included": bool},
    "shipping": {"price": 10**9, "freeFrom": 10**9},
    "payment": {"service": str, "provider": str, "instructions": str, "reserveMinutes": 10_080},
    "seller": {"name": str, "address": str, "email": str, "taxId": str},
    "unpaid": {
        "maxPerOrder": 10**9,
        "maxPerVisitor": 10**9,
        "maxInAll": 10**9,
        "alwaysAllowed": 10**9,
        "invoiceDays": 3650,
    },
}
# The keys that have checks of their own.
_TABLES = {"tax": ("countries",), "shipping": ("methods",)}
COMMERCE_KEYS = ("currency", "country", "discounts", *_PARTS)


@frozen
class UnpaidBounds:
    """How many units of counted stock unpaid orders may hold, and for how long."""

    per_order: int
    per_visitor: int
    in_all: int
    # What one visitor may hold even when all unpaid orders together are past their bound.
    always_allowed: int
    invoice_seconds: float
    payment_seconds: float

    @classmethod
    def of(cls, settings: Json) -> "UnpaidBounds":
        """The wider bounds follow `maxPerOrder` unless they are set, so that raising it is enough."""
        unpaid = settings.get("unpaid")
        if not isinstance(unpaid, dict):
            unpaid = {}
        given = {key: value for key, value in unpaid.items() if is_amount(value)}
        per_order = given.get("maxPerOrder", 200)
        payment = settings.get("payment") or {}
        return cls(
            per_order=int(per_order),
            per_visitor=int(given.get("maxPerVisitor", max(300, per_order * 1.5))),
            in_all=int(given.get("maxInAll", max(1000, per_order * 5))),
            always_allowed=int(given.get("alwaysAllowed", 12)),
            invoice_seconds=86_400 * given.get("invoiceDays", 14),
            payment_seconds=60 * (payment.get("reserveMinutes") or 30),
        )


def commerce_problems(settings: Json) -> Iterator[str]:
    if not re.fullmatch("[A-Za-z]{3}", str(settings.get("currency") or "EUR")):
        yield '"currency" must be a code such as "EUR"'
    for name, rules in _PARTS.items():
        part = settings.get(name)
        if part is None:
            continue
        known = (*rules, *_TABLES.get(name, ()))
        if not isinstance(part, dict) or part.keys() - known:
            yield f'"{name}" must be an object with only {", ".join(known)}'
            continue
        for key, rule in rules.items():
            if part.get(key) is not None and not _fits(part[key], rule):
                yield f'"{name}.{key}" must be {_wanted_by(rule)}'
    if _inner(settings, "payment", "provider") not in (None, "", "stripe"):
        yield '"payment.provider" must be "stripe"'
    if settings.get("country") and str(settings["country"]) not in country_codes():
        yield '"country" must be a code in capitals, such as "FR" or "GB"'
    if settings.get("discounts") is not None:
        yield from discount_problems(settings["discounts"])
    if (methods := _inner(settings, "shipping", "methods")) is not None:
        yield from method_problems(methods)
    if (rates := _inner(settings, "tax", "countries")) is not None and not _are_rates(rates):
        yield '"tax.countries" must give rates from 0 to 100 by country, such as {"DE": 19, "GB": 0}'


def _inner(settings: Json, name: str, key: str) -> object:
    part = settings.get(name)
    return part.get(key) if isinstance(part, dict) else None


def _are_rates(rates: object) -> bool:
    return isinstance(rates, dict) and all(
        country in country_codes() and (rate is None or is_amount(rate, 100))
        for country, rate in rates.items()
    )


def _fits(value: object, rule: _TypeOrMost) -> bool:
    return is_amount(value, rule) if isinstance(rule, int) else type(value) is rule


def _wanted_by(rule: _TypeOrMost) -> str:
    if rule is bool:
        return "true or false"
    if rule is str:
        return "a text"
    return f"a number from 0 to {rule}"
