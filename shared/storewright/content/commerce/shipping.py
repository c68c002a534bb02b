"""Shipping methods, and the countries that each serves."""

import re
from collections.abc import Iterator

from storewright.content.commerce.countries import country_codes
from storewright.content.commerce.pricing import is_amount
from storewright.jsontext import Json, are_texts

_KEYS = ("id", "name", "price", "freeFrom", "countries")
_MAX_METHODS = 50


def all_methods(settings: Json) -> list[Json]:
    return list((settings.get("shipping") or {}).get("methods") or [])


def methods_for(country: str | None, settings: Json) -> list[Json]:
    """Those that serve the country. One that names no country serves them all."""
    methods = all_methods(settings)
    serving = [each for each in methods if not each.get("countries") or country in each["countries"]]
    return serving if serving or country else methods


def countries_served(settings: Json) -> frozenset[str]:
    methods = all_methods(settings)
    if methods and all(method.get("countries") for method in methods):
        return frozenset(country for method in methods for country in method["countries"])
    return country_codes()


def default_country(settings: Json) -> str | None:
    """The country that a cart is priced for until its buyer names one."""
    if not all_methods(settings):
        return settings.get("country")
    served = countries_served(settings)
    if settings.get("country") in served:
        return str(settings["country"])
    return next(iter(served)) if len(served) == 1 else None


def method_problems(methods: object) -> Iterator[str]:
    if not isinstance(methods, list) or len(methods) > _MAX_METHODS:
        yield f'"shipping.methods" must be a list of up to {_MAX_METHODS}'
        return
    ids = [method.get("id") if isinstance(method, dict) else None for method in methods]
    for index, method in enumerate(methods):
        problems = list(_problems(method))
        if not problems and method["id"] in ids[:index]:
            problems.append("has the id of an earlier one")
        yield from (f'"shipping.methods.{index}" {problem}' for problem in problems)


def _problems(method: object) -> Iterator[str]:
    if not isinstance(method, dict) or method.keys() - _KEYS:
        yield f"must be an object with only {', '.join(_KEYS)}"
        return
    if not isinstance(method.get("id"), str) or not re.fullmatch("[A-Za-z0-9_-]{1,64}", method["id"]):
        yield 'needs an "id" such as "express"'
    name = method.get("name")
    if not name or not are_texts(list(name.values()) if isinstance(name, dict) else [name]):
        yield 'needs a "name": a text, or a text for each locale'
    if not is_amount(method.get("price"), 10**9):
        yield 'needs a "price" of 0 or more'
    if method.get("freeFrom") is not None and not is_amount(method["freeFrom"], 10**9):
        yield 'needs a number of 0 or more as "freeFrom"'
    countries = method.get("countries") or []
    if not are_texts(countries) or not set(countries) <= country_codes():
        yield 'needs codes in capitals as "countries", such as ["FR", "GB"]'
