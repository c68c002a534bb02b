"""A listing's filters and orders, as its built-in template shows them."""

import re
from typing import TypedDict

from storewright.content.commerce.products import PRICE, PRODUCTS
from storewright.content.fields.public import TAGS
from storewright.content.fields.selection import sort_key
from storewright.core.render.finding.collections import Collection
from storewright.core.render.finding.filters import (
    CATEGORY,
    MAX_PRICE,
    MIN_PRICE,
    OPTION,
    STOCK,
    Facet,
    Filtering,
)
from storewright.core.render.values import text_of

_SIZES = ("xxs", "xs", "xsmall", "s", "small", "m", "medium", "l", "large", "xl", "xlarge", "xxl", "xxlarge")
_NAMED = (CATEGORY, "vendor", "productType", TAGS, PRICE, STOCK)


class Option(TypedDict):
    value: str
    label: str
    # None where it has not been counted.
    count: int | None
    chosen: bool


class Bound(TypedDict):
    name: str
    label: str
    value: str


class Group(TypedDict):
    name: str
    label: str
    options: list[Option]
    bounds: list[Bound]
    open: bool


def orders_of(collection: Collection) -> dict[str, str]:
    """The values of `sort` that a collection takes, each with the name of its word."""
    orders: dict[str, str] = {}
    if collection.key == PRODUCTS and collection.public.shows(PRICE):
        orders |= {PRICE: "cheapest", f"-{PRICE}": "dearest"}
    if date := collection.date_key:
        orders |= {f"-{date}": "newest", date: "oldest"}
    return orders | {"title": "aToZ", "-title": "zToA"}


async def groups_of(filtering: Filtering, collection: Collection, *, counts_stock: bool) -> list[Group]:
    """The filters that could change what is listed, and those that are in use."""
    site = filtering.site
    choices = filtering.choices
    groups: list[Group] = []
    for facet in filtering.offered:
        options: list[Option] = []
        bounds: list[Bound] = []
        if filtering.is_range(facet):
            for name in (MIN_PRICE, MAX_PRICE):
                label = site.word(filtering.locale, f"finding.{name}")
                bounds.append({"name": name, "label": label, "value": text_of(choices.amount(name))})
        elif filtering.is_stock(facet):
            count = await filtering.total(choices.replacing(STOCK, "in")) if counts_stock else None
            label = site.word(filtering.locale, "finding.inStock")
            options = [{"value": "in", "label": label, "count": count, "chosen": choices.one(STOCK) == "in"}]
        elif not (options := await _options(filtering, facet)):
            continue
        is_used = any(each["chosen"] for each in options) or any(each["value"] for each in bounds)
        label = _heading(filtering, collection, facet)
        is_open = is_used or not groups
        groups.append(
            {"name": facet.name, "label": label, "options": options, "bounds": bounds, "open": is_open}
        )
    return groups


async def _options(filtering: Filtering, facet: Facet) -> list[Option]:
    chosen = filtering.choices.all(facet.name)
    counts: dict[str, int] = {}
    for each in await filtering.counts(facet):
        if each["count"] and (text := text_of(each["value"])):
            counts[text] = counts.get(text, 0) + each["count"]
    if facet.name == CATEGORY and facet.key != CATEGORY:
        routing = filtering.site.routing
        counts = {key: count for key, count in counts.items() if routing.category(filtering.collection, key)}
    if not chosen and len(counts) == 1 and sum(counts.values()) == await filtering.total(filtering.choices):
        return []
    for text in chosen:
        if text not in counts:
            # It has none, or is too rare to be among the values that are counted.
            counts[text] = await filtering.total(filtering.choices.replacing(facet.name, text))
    options: list[Option] = [
        {"value": text, "label": _label(filtering, facet, text), "count": count, "chosen": text in chosen}
        for text, count in counts.items()
    ]
    return sorted(
        options, key=lambda each: _place(each["value" if facet.name.startswith(OPTION) else "label"])
    )


def _place(text: str) -> tuple[int, list[str]]:
    """Sizes from small to large, and then the rest with 9.5 before 10."""
    size = text.lower().replace("-", "")
    parts = re.split(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)", text)
    keys = [sort_key(float(part) if index % 2 else part) or "" for index, part in enumerate(parts)]
    return _SIZES.index(size) if size in _SIZES else len(_SIZES), keys


def _heading(filtering: Filtering, collection: Collection, facet: Facet) -> str:
    site = filtering.site
    name = facet.name.removeprefix(OPTION)
    if facet.key in _NAMED or facet.name == CATEGORY:
        return site.word(filtering.locale, f"finding.{CATEGORY if facet.name == CATEGORY else facet.key}")
    declared = collection.fields[facet.key].get("label") if facet.key in collection.fields else None
    label = site.translation(filtering.locale, f"filters.{name}") or declared or name
    return label[:1].upper() + label[1:]


def _label(filtering: Filtering, facet: Facet, text: str) -> str:
    site = filtering.site
    if facet.name == CATEGORY and (category := site.routing.category(filtering.collection, text)):
        return site.category_item(filtering.locale, filtering.collection, category)["label"]
    if text in ("true", "false"):
        return site.word(filtering.locale, "finding.yes" if text == "true" else "finding.no")
    return site.translation(filtering.locale, f"{facet.name.removeprefix(OPTION)}.{text}") or text
