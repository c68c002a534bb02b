"""Amounts in Stripe's minor units. For a dozen currencies, these are not the decimals that prices show."""

from decimal import Decimal

_NO_DECIMALS = frozenset(
    ["BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"]
)
_THREE_DECIMALS = frozenset(["BHD", "JOD", "KWD", "OMR", "TND"])
_ONLY_WHOLE = frozenset(("ISK", "UGX"))


def _scale(currency: str) -> int:
    if currency in _NO_DECIMALS:
        return 1
    return 1000 if currency in _THREE_DECIMALS else 100


def _step(currency: str) -> int:
    """Stripe takes only multiples of this many minor units."""
    if currency in _ONLY_WHOLE:
        return 100
    return 10 if currency in _THREE_DECIMALS else 1


def to_minor(amount: Decimal, currency: str) -> int:
    """Rounds down to what Stripe can charge, so that nobody pays more than they agreed to."""
    step = _step(currency.upper())
    return int(amount * _scale(currency.upper())) // step * step


def from_minor(minor: int, currency: str) -> Decimal:
    return Decimal(minor) / _scale(currency.upper())
