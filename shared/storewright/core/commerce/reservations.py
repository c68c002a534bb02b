"""The goods that an order has out of stock, and the bounds on what unpaid orders may have."""

import logging

from storewright.content.commerce.pricing import UnpaidBounds
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Write

UNPAID = ("pending", "invoiced")
# Past the bound on all unpaid orders, they may still hold one part in this many of a variant's stock.
_SHARE = 4
_log = logging.getLogger(__name__)


def has_goods(order: Json) -> bool:
    """Whether the order's goods are out of stock now."""
    is_standing = order["status"] in (*UNPAID, "paid")
    return is_standing and not order.get("oversold") and not order.get("released")


def _counted(order: Json) -> list[Json]:
    return [line for line in order["lines"] if not line.get("uncounted")]


class Reservations:
    """For one attempt at a commit. Each method changes the order that it is given, and stages its stock.

    An order's `heldUnits` count against the bounds until it is paid, kept by the owner, or given up.
    """

    def __init__(self, view: View) -> None:
        self._stock = Stock(view)
        self._store_id = view.space.store_id
        self._totals_key = view.space.shelf("stock", "counters").key("orders")

    async def prepare(self, orders: list[Json]) -> None:
        await self._stock.prepare(Variant.of(line) for order in orders for line in order["lines"])

    async def writes(self) -> list[Write]:
        return await self._stock.writes()

    async def _total(self, name: str) -> int:
        return int((await self._stock.read(self._totals_key) or {}).get(name, 0))

    async def _set_total(self, name: str, value: int) -> None:
        self._stock.stage(self._totals_key, (await self._stock.read(self._totals_key) or {}) | {name: value})

    async def next_number(self, first: int) -> int:
        number = max(first, await self._total("last") + 1)
        await self._set_total("last", number)
        return number

    async def take(self, order: Json) -> None:
        """Takes all of its lines out of stock or, raising `conflict`, none."""
        await self.prepare([order])
        lines: list[Json] = []
        for line in order["lines"]:
            left = await self._stock.left(Variant.of(line))
            if left is not None and left < line["quantity"]:
                await self._put_back([each for each in lines if not each.get("uncounted")])
                raise ApiError("conflict", f"{line['title']}: {f'only {left} left' if left else 'sold out'}.")
            await self._stock.adjust(Variant.of(line), count=-line["quantity"])
            kept = {key: value for key, value in line.items() if key not in ("uncounted", "isShort", "left")}
            lines.append(kept | {"uncounted": True} if left is None else kept)
        order["lines"] = lines
        order.pop("released", None)

    async def hold(self, order: Json, bounds: UnpaidBounds, visitor_holds: int) -> None:
        """Counts the goods that a new order has taken against the bounds, or refuses it."""
        lines = _counted(order)
        units = sum(line["quantity"] for line in lines)
        if not units:
            return
        if units > bounds.per_order:
            raise ApiError(
                "conflict",
                f"An order can have up to {bounds.per_order} items. For more, please contact the shop.",
            )
        if visitor_holds + units > bounds.per_visitor:
            raise ApiError(
                "conflict", "Your earlier orders are not paid yet. Please pay them, or contact the shop."
            )
        for line in lines:
            await self._stock.adjust(Variant.of(line), held=line["quantity"])
        total = await self._total("held") + units
        is_large = visitor_holds + units > bounds.always_allowed
        if total > bounds.in_all and is_large and await self._exceeds_share(lines):
            _log.warning("An order in %s met unpaid.maxInAll of setup/commerce.", self._store_id)
            raise ApiError(
                "conflict",
                f"Many orders are waiting for payment, so for now a buyer can order up to "
                f"{bounds.always_allowed} items. For more, please contact the shop.",
            )
        await self._set_total("held", total)
        order["heldUnits"] = units

    async def _exceeds_share(self, lines: list[Json]) -> bool:
        counters = [await self._stock.counter(Variant.of(line)) for line in lines]
        return any(each["held"] * _SHARE > each["count"] + each["held"] for each in counters if each)

    async def end_hold(self, order: Json) -> None:
        """The order no longer counts against the bounds. Its goods stay where they are."""
        if units := order.pop("heldUnits", 0):
            for line in _counted(order):
                await self._stock.adjust(Variant.of(line), held=-line["quantity"])
            await self._set_total("held", max(0, await self._total("held") - units))

    async def give_back(self, order: Json) -> None:
        """Returns its goods to stock, if it has them."""
        await self.end_hold(order)
        if has_goods(order):
            await self._put_back(_counted(order))

    async def _put_back(self, lines: list[Json]) -> None:
        for line in lines:
            await self._stock.adjust(Variant.of(line), count=line["quantity"])
