"""The filters that a collection offers, and what a visitor's choices among them leave."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from storewright.content.commerce.products import PRICE, PRODUCTS, variants_by_sku
from storewright.content.documents.spelling import composed
from storewright.content.fields.listing import MEMBERS, FacetCount, Question
from storewright.content.fields.public import TAGS
from storewright.content.fields.selection import Condition
from storewright.core.render.finding.choices import Choices
from storewright.core.render.finding.collections import Collection
from storewright.core.render.site import Site
from storewright.core.render.values import member, text_of
from storewright.frozen import frozen
from storewright.jsontext import Json

CATEGORY = "category"
STOCK = "stock"
MIN_PRICE = "minPrice"
MAX_PRICE = "maxPrice"
OPTION = "option."
_OPTIONS_KEY = "variants.options"
_DEFAULT = (CATEGORY, "productType", "vendor", "options", PRICE, STOCK, TAGS)
_HELD_IN = {"options": _OPTIONS_KEY, STOCK: "variants"}
_MAX_OPTIONS = 6
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,9})?")


@frozen
class Facet:
    """A filter by value. `name` is its parameter in the address, and `key` where entries hold the value."""

    name: str
    key: str


async def offered_filters(site: Site, locale: str, collection: Collection) -> list[Facet]:
    """In the order shown. Price and stock are among them, though they have no values to choose from."""
    chosen = (site.collection(collection.key) or {"key": ""}).get("filters")
    is_shop = collection.key == PRODUCTS
    offered = []
    for key in chosen or _DEFAULT:
        if collection.public.is_private(key):
            continue
        # A stored list may hold a usual filter only because the others were put in order.
        is_usual = key in _DEFAULT and key != CATEGORY
        if is_usual and not collection.public.shows(_HELD_IN.get(key, key) if is_shop else key):
            continue
        if key == CATEGORY and site.routing.categories.get(collection.key):
            offered.append(Facet(CATEGORY, "seo.category"))
        elif key == "options" and is_shop:
            names = await _option_names(site, locale, collection)
            offered += [Facet(OPTION + name, f"{_OPTIONS_KEY}.{name}") for name in names]
        elif key in (PRICE, STOCK) and is_shop:
            offered.append(Facet(key, key))
        elif key in collection.fields and (chosen or key not in (CATEGORY, "options", PRICE, STOCK)):
            offered.append(Facet("tag" if key == TAGS else key, key))
    return offered


async def _option_names(site: Site, locale: str, collection: Collection) -> list[str]:
    if collection.public.is_private(_OPTIONS_KEY):
        return []
    key = _OPTIONS_KEY + MEMBERS
    listing = await site.reader.select(locale, PRODUCTS, Question(facets=[key]))
    names = (str(each["value"]) for each in listing.facets[key])
    shown = (name for name in names if collection.public.shows(f"{_OPTIONS_KEY}.{name}"))
    return list(islice(shown, _MAX_OPTIONS))


def _meanings(texts: Sequence[str]) -> list[Any]:
    """An address holds only text, where an entry may hold a number or a boolean."""
    numbers = [float(text) for text in texts if _NUMBER.fullmatch(text)]
    return [*texts, *numbers, *(text == "true" for text in texts if text in ("true", "false"))]


@frozen
class Filtering:
    """Turns choices into questions. `base` is what the template lists before any choice."""

    site: Site
    locale: str
    collection: str
    base: Question
    offered: list[Facet]
    choices: Choices
    # For each product with a sold-out variant, the options of those that are left.
    left: Mapping[str, list[Json]]

    def is_range(self, facet: Facet) -> bool:
        return facet.name == PRICE and self.collection == PRODUCTS

    def is_stock(self, facet: Facet) -> bool:
        return facet.name == STOCK and self.collection == PRODUCTS

    def question(self, choices: Choices) -> Question:
        conditions = list(self.base.selection.conditions)
        excluded = self.base.excluded
        for facet in self.offered:
            if self.is_range(facet):
                bounds = ((">=", choices.amount(MIN_PRICE)), ("<=", choices.amount(MAX_PRICE)))
                conditions += [Condition(PRICE, sign, bound) for sign, bound in bounds if bound is not None]
            elif self.is_stock(facet):
                excluded += self._sold_out(choices) if choices.one(STOCK) == "in" else ()
            elif texts := choices.all(facet.name):
                conditions.append(Condition(facet.key, "in", _meanings(texts)))
        selection = replace(self.base.selection, conditions=tuple(conditions))
        return replace(self.base, selection=selection, excluded=excluded, is_passing=bool(self.choices.pairs))

    def _sold_out(self, choices: Choices) -> tuple[str, ...]:
        """The products of which no variant with the chosen options is left."""
        wanted = {
            name.removeprefix(OPTION): set(map(composed, choices.all(name)))
            for name, _ in choices.pairs
            if name.startswith(OPTION)
        }

        def suits(options: Json) -> bool:
            return all(composed(text_of(member(options, name))) in texts for name, texts in wanted.items())

        return tuple(sorted(product for product, left in self.left.items() if not any(map(suits, left))))

    async def total(self, choices: Choices) -> int:
        return (await self.site.reader.select(self.locale, self.collection, self.question(choices))).total

    async def counts(self, facet: Facet) -> list[FacetCount]:
        """What choosing each value alone would leave, with the other filters as they are."""
        others = self.choices.without(facet.name)
        question = replace(self.question(others), facets=[facet.key])
        counts = (await self.site.reader.select(self.locale, self.collection, question)).facets[facet.key]
        if not (facet.name.startswith(OPTION) and others.one(STOCK) == "in" and self.left):
            return counts
        # A product may be in stock, though not in this size.
        return [
            {**each, "count": await self.total(others.replacing(facet.name, text_of(each["value"])))}
            for each in counts
        ]


async def variants_left(site: Site) -> dict[str, list[Json]]:
    """For each product that has run out of a variant, the options of the variants that it still has."""
    left = {}
    for product, skus in (await site.reader.all_sold_out()).items():
        variants = variants_by_sku(
            await site.reader.read(f"{site.routing.default_locale}/{PRODUCTS}/{product}")
        )
        if skus & variants.keys():
            left[product] = [each.get("options") or {} for sku, each in variants.items() if sku not in skus]
    return left
