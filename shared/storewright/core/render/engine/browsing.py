"""`{{#list browse=true}}`: a listing that takes its filters, order and page from the address."""

from dataclasses import replace
from typing import TypedDict

from storewright.content.commerce.products import PRICE, PRODUCTS
from storewright.content.fields.listing import Question
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.partials import Partial
from storewright.core.render.engine.state import PageState
from storewright.core.render.finding.choices import Choices
from storewright.core.render.finding.collections import Collection
from storewright.core.render.finding.controls import Group, groups_of, orders_of
from storewright.core.render.finding.filters import (
    CATEGORY,
    MAX_PRICE,
    MIN_PRICE,
    STOCK,
    Facet,
    Filtering,
    offered_filters,
    variants_left,
)
from storewright.core.render.values import text_of
from storewright.frozen import frozen

PAGE_SIZE = 24
# Counting what is in stock starts with reading every counter. A larger shop does so only once asked.
_MAX_PRODUCTS_COUNTED = 1000
_SEARCH_PARAMETERS = ("q", "in")


class _Link(TypedDict):
    label: str
    # Empty for the gap in a row of pages.
    url: str
    current: bool


@frozen
class Browsing:
    page: PageState
    collection: Collection
    filtering: Filtering
    # The order in force; empty if it is the best match, or one that visitors cannot choose.
    order: str
    # Whether the listing's own order is one that visitors cannot name.
    has_own_order: bool
    counts_stock: bool

    @classmethod
    async def of(cls, call: Invocation, name: str, base: Question) -> "Browsing":
        page = call.page
        site = page.site
        collection = await Collection.load(site, name)
        # A designer asks for a listing's filters, but every store has a search unasked.
        if not base.search:
            collection = replace(collection, public=collection.public.with_usual_filters())
        offered = await offered_filters(site, page.locale, collection)
        if page.listed == name and not page.variables["category"].get("tag"):
            offered = [facet for facet in offered if facet.name != CATEGORY]
        parameters = [each for facet in offered for each in _parameters_of(facet, name)]
        choices = page.choices.only((*_SEARCH_PARAMETERS, *parameters, "sort"))
        page.paging.choices = choices.query
        base = replace(base, search=base.search or choices.one("q") or None)
        orders = orders_of(collection)
        selection = base.selection
        own = f"{'-' * selection.descending}{selection.order or ''}"
        if base.search and not call.options.get("order"):
            own = ""
        elif not own:
            own = f"-{collection.date_key}" if collection.date_key else "title"
        order = choices.one("sort") if choices.one("sort") in orders else own
        selection = replace(
            selection, order=order.removeprefix("-") or None, descending=order.startswith("-")
        )
        counts_stock = name == PRODUCTS and Facet(STOCK, STOCK) in offered
        if counts_stock and choices.one(STOCK) != "in":
            size = (await site.reader.select(page.locale, name, Question())).total
            counts_stock = size <= _MAX_PRODUCTS_COUNTED
        left = await variants_left(site) if counts_stock else {}
        base = replace(base, selection=selection)
        filtering = Filtering(site, page.locale, name, base, offered, choices, left)
        return cls(
            page, collection, filtering, order if order in orders else "", own not in orders, counts_stock
        )

    @property
    def question(self) -> Question:
        return self.filtering.question(self.filtering.choices)

    async def frame(self, total: int) -> Partial:
        """What goes around the listed entries."""
        choices = self.filtering.choices
        unfiltered = choices.only((*_SEARCH_PARAMETERS, "sort"))
        groups: list[Group] = []
        if total > 1 or len(choices.pairs) > len(unfiltered.pairs):
            groups = await groups_of(self.filtering, self.collection, counts_stock=self.counts_stock)
        orders = self._orders()
        context = {
            "address": self.page.paging.address,
            "total": total,
            "count": results_in_words(self.page, total),
            "groups": groups,
            "chosen": self._chosen(groups),
            "kept": [{"name": name, "value": value} for name, value in unfiltered.pairs],
            "clear": self._url(unfiltered),
            "orders": orders if total > 1 else [],
            "order": next(each["label"] for each in orders if each["current"]),
            "pages": self._pages(),
            "dense": self.collection.key == PRODUCTS,
        }
        return Partial("listing", context)

    def _url(self, choices: Choices) -> str:
        return choices.at(self.page.paging.address)

    def _word(self, name: str) -> str:
        return self.page.site.word(self.page.locale, f"finding.{name}")

    def _orders(self) -> list[_Link]:
        choices = self.filtering.choices
        links: list[_Link] = []
        if self.has_own_order:
            label = self._word("bestMatch" if self.filtering.base.search else "featured")
            links.append(
                {"label": label, "url": self._url(choices.without("sort")), "current": not self.order}
            )
        for order, word in orders_of(self.collection).items():
            url = self._url(choices.replacing("sort", order))
            links.append({"label": self._word(word), "url": url, "current": order == self.order})
        return links

    def _chosen(self, groups: list[Group]) -> list[_Link]:
        """Each choice in force, with the address that drops it."""
        choices = self.filtering.choices
        links: list[_Link] = []
        for group in groups:
            for option in group["options"]:
                if option["chosen"]:
                    url = self._url(choices.without(group["name"], option["value"]))
                    is_named = group["name"] != STOCK
                    label = f"{group['label']} · {option['label']}" if is_named else option["label"]
                    links.append({"label": label, "url": url, "current": True})
            for bound in group["bounds"]:
                if bound["value"]:
                    label = f"{group['label']} · {bound['label']} {bound['value']}"
                    links.append(
                        {"label": label, "url": self._url(choices.without(bound["name"])), "current": True}
                    )
        return links

    def _pages(self) -> list[_Link]:
        paging = self.page.paging
        last = paging.links["pages"]
        near = {1, paging.wanted - 1, paging.wanted, paging.wanted + 1, last}
        links: list[_Link] = []
        for number in sorted(each for each in near if 1 <= each <= last > 1):
            if number > 1 and number - 1 not in near:
                links.append({"label": "…", "url": "", "current": False})
            url = paging.address + paging.query(number)
            links.append({"label": text_of(number), "url": url, "current": number == paging.wanted})
        return links


def _parameters_of(facet: Facet, collection: str) -> tuple[str, ...]:
    return (MIN_PRICE, MAX_PRICE) if (facet.name, collection) == (PRICE, PRODUCTS) else (facet.name,)


def results_in_words(page: PageState, total: int) -> str:
    return page.site.word(page.locale, "finding.result" if total == 1 else "finding.results", count=total)
