"""The goods that an order has out of stock, and the bounds on what unpaid orders may have."""

import logging

from storewright.api.contracts.commerce import Order, PricedLine
from storewright.content.commerce.products import options_mark
from storewright.content.commerce.settings import UnpaidBounds
from storewright.content.words.refusals import VisitorError
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.storage.records import Write

UNPAID = ("pending", "invoiced")
# Past the bound on all unpaid orders, they may still hold one part in this many of a variant's stock.
_SHARE = 4
_log = logging.getLogger(__name__)


def variant_of(line: PricedLine) -> Variant:
    return Variant(line["product"], line["sku"], options_mark(dict(line)))


def has_goods(order: Order) -> bool:
    """Whether the order's goods are out of stock now."""
    is_standing = order["status"] in (*UNPAID, "paid", "refunded")
    return is_standing and not order.get("oversold") and not order.get("released")


def _counted(order: Order) -> list[PricedLine]:
    return [line for line in order["lines"] if not line.get("uncounted")]


def _as_taken(line: PricedLine, *, is_counted: bool) -> PricedLine:
    taken = line.copy()
    taken.pop("isShort", None)
    taken.pop("left", None)
    if is_counted:
        taken.pop("uncounted", None)
    else:
        taken["uncounted"] = True
    return taken


class Reservations:
    """The stock of one attempt at a commit. Each method changes the order that it is given, and stages that.

    An order's `heldUnits` count against the bounds until it is paid, kept by the owner, or given up.
    """

    def __init__(self, view: View) -> None:
        self._stock = Stock(view)
        self._store_id = view.space.store_id

    async def prepare(self, orders: list[Order]) -> None:
        await self._stock.prepare(variant_of(line) for order in orders for line in order["lines"])

    async def writes(self) -> list[Write]:
        return await self._stock.writes()

    async def next_number(self, first: int) -> int:
        totals = await self._stock.order_totals()
        number = max(first, totals.get("last", 0) + 1)
        self._stock.set_order_totals({**totals, "last": number})
        return number

    async def take(self, order: Order) -> None:
        """Takes all of its lines out of stock or, raising `conflict`, none."""
        await self.prepare([order])
        lines: list[PricedLine] = []
        for line in order["lines"]:
            left = await self._stock.left(variant_of(line))
            if left is not None and left < line["quantity"]:
                await self._put_back([each for each in lines if not each.get("uncounted")])
                raise VisitorError(
                    "conflict", "fewLeft" if left else "soldOut", title=line["title"], count=left
                )
            await self._stock.adjust(variant_of(line), count=-line["quantity"])
            lines.append(_as_taken(line, is_counted=left is not None))
        order["lines"] = lines
        order.pop("released", None)

    async def hold(self, order: Order, bounds: UnpaidBounds, visitor_holds: int) -> None:
        """Counts the goods that a new order has taken against the bounds, or refuses it."""
        lines = _counted(order)
        units = sum(line["quantity"] for line in lines)
        if not units:
            return
        if units > bounds.per_order:
            raise VisitorError("conflict", "orderTooLarge", count=bounds.per_order)
        if visitor_holds + units > bounds.per_visitor:
            raise VisitorError("conflict", "earlierUnpaid")
        for line in lines:
            await self._stock.adjust(variant_of(line), held=line["quantity"])
        totals = await self._stock.order_totals()
        total = totals.get("held", 0) + units
        is_large = visitor_holds + units > bounds.always_allowed
        if total > bounds.in_all and is_large and await self._exceeds_share(lines):
            _log.warning("An order in %s met unpaid.maxInAll of setup/commerce.", self._store_id)
            raise VisitorError("conflict", "manyUnpaid", count=bounds.always_allowed)
        self._stock.set_order_totals({**totals, "held": total})
        order["heldUnits"] = units

    async def _exceeds_share(self, lines: list[PricedLine]) -> bool:
        for line in lines:
            left = await self._stock.left(variant_of(line))
            held = await self._stock.held(variant_of(line))
            if left is not None and held * _SHARE > left + held:
                return True
        return False

    async def end_hold(self, order: Order) -> None:
        """The order no longer counts against the bounds. Its goods stay where they are."""
        if units := order.pop("heldUnits", 0):
            for line in _counted(order):
                await self._stock.adjust(variant_of(line), held=-line["quantity"])
            totals = await self._stock.order_totals()
            self._stock.set_order_totals({**totals, "held": max(0, totals.get("held", 0) - units)})

    async def give_back(self, order: Order) -> None:
        """Returns its goods to stock, if it has them."""
        await self.end_hold(order)
        if has_goods(order):
            await self._put_back(_counted(order))

    async def _put_back(self, lines: list[PricedLine]) -> None:
        for line in lines:
            await self._stock.adjust(variant_of(line), count=line["quantity"])
