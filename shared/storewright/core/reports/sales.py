"""Sums orders, one at a time. Of an order it reads only what the shop itself wrote."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import tzinfo
from decimal import Decimal

from storewright.api.contracts.commerce import Order, PricedLine
from storewright.api.contracts.reports import SalesRow, Sums
from storewright.clock import iso_time
from storewright.core.commerce.refunds import is_test
from storewright.core.reports.periods import day_of
from storewright.jsontext import Json


@dataclass(slots=True)
class _Sums:
    orders: int = 0
    units: int = 0
    amount: Decimal = Decimal(0)

    def add(self, units: int, amount: Decimal) -> None:
        self.orders += 1
        self.units += units
        self.amount += amount

    def shown(self) -> Sums:
        return {"orders": self.orders, "units": self.units, "amount": f"{self.amount:f}"}


@dataclass(slots=True)
class _Group:
    # The keys that say what its row is of.
    names: Json = field(default_factory=dict)
    standing: _Sums = field(default_factory=_Sums)
    unpaid: _Sums = field(default_factory=_Sums)

    def add(self, order: Order, lines: list[PricedLine], amount: Decimal) -> None:
        units = sum(line["quantity"] for line in lines)
        self.standing.add(units, amount)
        if order["status"] != "paid":
            self.unpaid.add(units, amount)

    def row(self, currency: str) -> SalesRow:
        row: SalesRow = {**self.names, "currency": currency, **self.standing.shown()}  # type: ignore[typeddict-item]
        if self.unpaid.orders:
            row["unpaid"] = self.unpaid.shown()
        return row


class Sales:
    """Its memory grows with the rows, which the catalogue and the calendar bound, and not with the orders."""

    def __init__(self, by: str, zone: tzinfo, *, counts_tests: bool) -> None:
        self._counts_tests = counts_tests
        self._by = by
        self._zone = zone
        self._now = iso_time(exact=True)
        # Each key starts with its currency.
        self._groups: defaultdict[tuple[str, ...], _Group] = defaultdict(_Group)
        self._totals: defaultdict[str, _Group] = defaultdict(_Group)
        self._left_out: Counter[str] = Counter()

    def add(self, order: Order) -> None:
        status = order["status"]
        if status == "pending" and order.get("reservedUntil", "9") <= self._now:
            status = "lapsed"
        if status in ("cancelled", "lapsed", "refunded"):
            self._left_out[status] += 1
            return
        if "dispute" in order and order["dispute"]["status"] == "lost":
            self._left_out["lost in a dispute"] += 1
            return
        if is_test(order) and not self._counts_tests:
            self._left_out["paid with test keys"] += 1
            return
        total = Decimal(order["total"]) - Decimal(order.get("refunded", 0))
        self._totals[order["currency"]].add(order, order["lines"], total)
        if self._by in ("product", "variant"):
            self._add_lines(order)
            return
        name = day_of(order["at"], self._zone) if self._by == "day" else str(order.get("code") or "")
        group = self._groups[order["currency"], name]
        group.names = {self._by: name or None}
        group.add(order, order["lines"], total)

    def _add_lines(self, order: Order) -> None:
        is_by_variant = self._by == "variant"
        together: defaultdict[tuple[str, ...], list[PricedLine]] = defaultdict(list)
        for line in order["lines"]:
            together[order["currency"], line["product"], line["sku"] if is_by_variant else ""].append(line)
        for key, lines in together.items():
            group = self._groups[key]
            group.names = {"product": lines[0]["product"], "title": lines[0]["title"]}
            if is_by_variant:
                group.names |= {"sku": lines[0]["sku"], "options": lines[0]["options"]}
            group.add(order, lines, sum((Decimal(line["amount"]) for line in lines), Decimal(0)))

    def rows(self) -> list[SalesRow]:
        """Days in their order; anything else with the most units first."""
        groups = self._groups
        if self._by == "day":
            keys = sorted(groups, key=lambda key: key[::-1])
        else:
            keys = sorted(
                groups,
                key=lambda key: (-groups[key].standing.units, key[0], -groups[key].standing.amount, key),
            )
        return [groups[key].row(key[0]) for key in keys]

    def totals(self) -> list[SalesRow]:
        return [group.row(currency) for currency, group in sorted(self._totals.items())]

    def note(self) -> str:
        notes = ['"unpaid" is the part of a row that is still owed.']
        if self._by in ("product", "variant"):
            notes.append(
                'Rows sum the lines\' prices; "totals" sums whole orders, with shipping and tax, '
                "less refunds."
            )
        if self._left_out:
            counts = " and ".join(f"{count:,} {status}" for status, count in sorted(self._left_out.items()))
            notes.append(f"Orders left out: {counts}.")
        return " ".join(notes)
