"""Money, numbers, dates and language names by locale. Babel is slow to load, so it loads on first use."""

import re
from datetime import tzinfo
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from storewright.content.documents.moments import moment_of, offset_of
from storewright.core.render.values import UnusableValueError

if TYPE_CHECKING:
    from babel import Locale

_DATE_STYLES = ("short", "medium", "long", "full")


@lru_cache(maxsize=256)
def _known_locale(code: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    for attempt in (code.replace("-", "_"), code.partition("-")[0]):
        try:
            return Locale.parse(attempt)
        except (UnknownLocaleError, ValueError):
            continue
    return None


def language_name(code: str) -> str:
    """A language's name in that language itself, as a switcher shows it."""
    locale = _known_locale(code)
    name = locale.get_display_name() if locale else None
    return name[0].upper() + name[1:] if name else code


def _decimal(value: object) -> Decimal:
    # The amounts of a cart or an order are text, which keeps them exact.
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,4})?", value):
        return Decimal(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e18:
        raise UnusableValueError("needs a number, such as 12.5, of at most 18 digits")
    return Decimal(str(value))


def format_money(value: object, currency: str, locale: str) -> str:
    from babel.numbers import format_currency, get_currency_precision

    # Babel rounds half to even; a till rounds half up.
    amount = _decimal(value).quantize(Decimal(10) ** -get_currency_precision(currency), ROUND_HALF_UP)
    return format_currency(amount, currency, locale=_known_locale(locale) or "en")


def format_number(value: object, locale: str) -> str:
    from babel.numbers import format_decimal

    return format_decimal(_decimal(value), locale=_known_locale(locale) or "en")


def format_date(value: object, style: str, locale: str, zone: tzinfo | None) -> str:
    """Formats a date or a time. `style` is a named length or a CLDR pattern.

    A time is shown as the clocks of `zone` show it or, with no zone, in the offset that it was written in.
    """
    from babel import dates

    if (moment := moment_of(value, zone or offset_of(value))) is None:
        raise UnusableValueError('needs an ISO date, such as "2026-03-14"')
    known = _known_locale(locale) or "en"
    if style in _DATE_STYLES:
        return dates.format_date(moment.date(), style, known)
    if "%" not in style and len(style) <= 60:
        try:
            return dates.format_datetime(moment, style, locale=known)
        except (KeyError, ValueError, OverflowError, NotImplementedError):
            pass
    raise UnusableValueError(f'needs the format {", ".join(_DATE_STYLES)} or a pattern such as "d MMM y"')
