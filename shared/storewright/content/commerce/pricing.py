"""A shop's settings, and a cart's price in exact decimals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from storewright.jsontext import Json

MAX_PRICE = 10**12
_PARTS: dict[str, Json] = {
    "tax": {"rate": 100, "included": bool},
    "shipping": {"price": 10**9, "freeFrom": 10**9},
    "payment": {"service": str, "reserveMinutes": 10_080},
    "unpaid": {
        "maxPerOrder": 10**9,
        "maxPerVisitor": 10**9,
        "maxInAll": 10**9,
        "alwaysAllowed": 10**9,
        "invoiceDays": 3650,
    },
}
COMMERCE_KEYS = ("currency", *_PARTS)


def is_amount(value: Any, most: Any = MAX_PRICE) -> bool:
    return type(value) in (int, float) and 0 <= value <= most


@dataclass(frozen=True)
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
        given = {k: v for k, v in unpaid.items() if is_amount(v)} if isinstance(unpaid, dict) else {}
        per_order = given.get("maxPerOrder", 200)
        return cls(
            per_order=int(per_order),
            per_visitor=int(given.get("maxPerVisitor", max(300, per_order * 1.5))),
            in_all=int(given.get("maxInAll", max(1000, per_order * 5))),
            always_allowed=int(given.get("alwaysAllowed", 12)),
            invoice_seconds=86_400 * given.get("invoiceDays", 14),
            payment_seconds=60 * ((settings.get("payment") or {}).get("reserveMinutes") or 30),
        )


def commerce_problems(settings: Json) -> Iterator[str]:
    if not re.fullmatch("[A-Za-z]{3}", str(settings.get("currency") or "EUR")):
        yield '"currency" must be a code such as "EUR"'
    for name, keys in _PARTS.items():
        part = settings.get(name)
        if part is not None and (not isinstance(part, dict) or part.keys() - keys):
            yield f'"{name}" must be an object with only {", ".join(keys)}'
            continue
        for key, rule in keys.items():
            value = (part or {}).get(key)
            if value is not None and not (
                type(value) is rule if rule in (bool, str) else is_amount(value, rule)
            ):
                wanted = {bool: "true or false", str: "a service's id"}.get(
                    rule, f"a number from 0 to {rule}"
                )
                yield f'"{name}.{key}" must be {wanted}'


def rounded(amount: Any, currency: str) -> Decimal:
    """To the currency's smallest unit, half up, as a till does."""
    from babel.numbers import get_currency_precision

    return Decimal(str(amount or 0)).quantize(Decimal(10) ** -get_currency_precision(currency), ROUND_HALF_UP)


def priced(lines: list[Json], settings: Json) -> Json:
    """Each line has a `price` and a `quantity`. Amounts come back as text, so that no float rounds them."""
    currency, tax, shipping = (
        settings["currency"].upper(),
        settings.get("tax") or {},
        settings.get("shipping") or {},
    )

    def money(value: Any) -> Decimal:
        return rounded(value, currency)

    amounts = [money(line["price"]) * line["quantity"] for line in lines]
    subtotal = money(sum(amounts))
    is_free = not lines or (shipping.get("freeFrom") is not None and subtotal >= money(shipping["freeFrom"]))
    delivery = money(0 if is_free else shipping.get("price"))
    rate, is_included = Decimal(str(tax.get("rate") or 0)), tax.get("included") is not False
    levy = money((subtotal + delivery) * rate / (100 + rate * is_included))
    sums = {
        "subtotal": subtotal,
        "shipping": delivery,
        "tax": levy,
        "total": subtotal + delivery + levy * (not is_included),
    }
    shown = [
        line | {"price": str(money(line["price"])), "amount": str(amount)}
        for line, amount in zip(lines, amounts, strict=True)
    ]
    answer: Json = {"currency": currency, "lines": shown, "taxRate": float(rate), "taxIncluded": is_included}
    return answer | {name: str(amount) for name, amount in sums.items()}
