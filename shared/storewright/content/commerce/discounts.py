"""Discount codes: what one must look like, and when it applies."""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal

from storewright.content.commerce.pricing import is_amount, rounded
from storewright.content.documents.moments import comparable_times, is_day, moment_of
from storewright.content.documents.spelling import composed
from storewright.jsontext import Json

MAX_CODE = 64
_KEYS = ("code", "percent", "amount", "starts", "ends", "minSubtotal", "maxUses")


def folded(code: str) -> str:
    """The form in which two spellings of one code are equal."""
    return composed(code).strip().casefold()


def discount_named(code: str, settings: Json) -> Json | None:
    wanted = folded(code)
    discounts = settings.get("discounts")
    for each in discounts if isinstance(discounts, list) else ():
        # A store of format 1 may hold anything under a key that nothing read.
        if not any(_problems(each)) and folded(each["code"]) == wanted:
            return dict(each)
    return None


def why_refused(discount: Json, subtotal: Decimal, currency: str, uses: int, now: datetime) -> str | None:
    """The key in `problem.json` that says why the code does not apply. `now` is in the store's zone."""
    zone = now.tzinfo or UTC
    if (starts := moment_of(discount.get("starts"), zone)) and now.timestamp() < starts.timestamp():
        # Nothing tells a code that is not out yet from one that does not exist.
        return "codeUnknown"
    if ends := moment_of(discount.get("ends"), zone):
        is_over = (
            now.date() > ends.date() if is_day(discount["ends"]) else now.timestamp() >= ends.timestamp()
        )
        if is_over:
            return "codeEnded"
    if discount.get("maxUses") is not None and uses >= discount["maxUses"]:
        return "codeUsedUp"
    if subtotal < rounded(discount.get("minSubtotal"), currency):
        return "codeMinimum"
    return None


def discount_problems(discounts: object) -> Iterator[str]:
    if not isinstance(discounts, list):
        yield '"discounts" must be a list, such as [{"code": "WELCOME", "percent": 10}]'
        return
    seen = set()
    for index, each in enumerate(discounts):
        problems = list(_problems(each))
        if not problems:
            if folded(each["code"]) in seen:
                problems.append("has the code of an earlier one")
            seen.add(folded(each["code"]))
        yield from (f'"discounts.{index}" {problem}' for problem in problems)


def _problems(discount: object) -> Iterator[str]:
    if not isinstance(discount, dict) or discount.keys() - _KEYS:
        yield f"must be an object with only {', '.join(_KEYS)}"
        return
    given = {key: value for key, value in discount.items() if value is not None}
    code = given.get("code")
    if not isinstance(code, str) or not code.strip() or len(code) > MAX_CODE:
        yield f'needs a "code" of up to {MAX_CODE} characters'
    if ("percent" in given) == ("amount" in given):
        yield 'needs either "percent" or "amount"'
    for key, most in (("percent", 100), ("amount", 10**9), ("minSubtotal", 10**9), ("maxUses", 10**9)):
        if key in given and not is_amount(given[key], most):
            yield f'needs a number from 0 to {most} as "{key}"'
    if is_amount(given.get("maxUses")) and given["maxUses"] % 1:
        yield 'needs a whole number as "maxUses"'
    for key in ("starts", "ends"):
        if key in given and moment_of(given[key], UTC) is None:
            yield f'needs a date or a time as "{key}", such as "2027-01-31" or "2027-01-31T18:00"'
    times = comparable_times(given.get("starts"), given.get("ends"), UTC)
    if times and times[0] > times[1]:  # type: ignore[operator]
        yield "ends before it starts"
