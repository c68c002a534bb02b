"""Adds to a store's own template what an order's paper must say, where the template leaves it out."""

import re

from storewright.api.contracts.commerce import Order
from storewright.core.commerce.papers.built_in import parts
from storewright.jsontext import Json

_VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'
_DISCOUNT = '<p>{{t "cart.Discount"}} ({{code}}): −{{money discount}}</p>'
_TAX = '<p>{{t "order.taxIncluded" amount=(money tax) rate=(number taxRate)}}</p>'
_HEAD = re.compile(r"<head(?:\s[^<>]*)?>", re.IGNORECASE)
_BODY = re.compile(r"<body(?:\s[^<>]*)?>", re.IGNORECASE)
_DOCTYPE = re.compile(r"\s*(?:<!doctype[^>]*>)?", re.IGNORECASE)
_BODY_END = re.compile(r"</body>|\Z", re.IGNORECASE)
_EXPRESSION = re.compile(r"\{\{[^{}]*\}\}")
_QUOTED = re.compile(r'"[^"]*"')


def _names_in(source: str) -> set[str]:
    return set(re.findall(r"\w+", _QUOTED.sub("", " ".join(_EXPRESSION.findall(source)))))


def _at_end(source: str, addition: str) -> str:
    return _BODY_END.sub(lambda end: addition + end[0], source, count=1)


def _after(tag: re.Pattern[str], source: str, addition: str) -> str:
    found = tag.search(source) or _DOCTYPE.match(source)
    at = found.end() if found else 0
    return source[:at] + addition + source[at:]


def with_discount(source: str, values: Json) -> str:
    """Sums that leave the discount out would not add up."""
    names = _names_in(source)
    is_missing = values["hasDiscount"] and "total" in names and "discount" not in names
    return _at_end(source, _DISCOUNT) if is_missing else source


def with_test_mark(source: str, values: Json) -> str:
    """Nobody should take a test payment for a real one."""
    is_missing = values.get("payment", {}).get("isTest") and "isTest" not in _names_in(source)
    return _after(_BODY, source, parts()["test"]) if is_missing else source


def as_full_invoice(source: str, order: Order, values: Json) -> str:
    names = _names_in(source)
    source = with_discount(source, values)
    if "viewport" not in source and _HEAD.search(source):
        source = _after(_HEAD, source, _VIEWPORT)
    if values["state"] != "due" and not names & {"state", "stateWord", "status"}:
        source = _after(_BODY, source, parts()["state"])
    source = with_test_mark(source, values)
    # An invoice of format 1 has been issued without the rest.
    if "discount" not in order:
        return source
    if order["taxRate"] and not _shows_rate(source):
        source = _at_end(source, _TAX)
    if "seller" not in names and (values["seller"]["addressLines"] or values["seller"]["taxId"]):
        source = _at_end(source, parts()["seller"])
    if "howToPay" not in names and values["howToPay"]:
        source = _at_end(source, parts()["paying"])
    return source


def _shows_rate(source: str) -> bool:
    """Whether `taxRate` is shown, and not only tested."""
    return any("taxRate" in each and not each.startswith("{{#") for each in _EXPRESSION.findall(source))
