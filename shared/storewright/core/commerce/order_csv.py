"""Orders as rows for a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from storewright.api.contracts.commerce import Order
from storewright.content.spreadsheets import as_text
from storewright.core.commerce.refunds import is_test

_COLUMNS = (
    "number",
    "placed",
    "status",
    "name",
    "email",
    "address",
    "note",
    "items",
    "currency",
    "subtotal",
    "shipping",
    "tax",
    "total",
    "date",
    "flags",
    "discount",
    "code",
    "refunded",
    "shipped",
)
_FLAGS = ("oversold", "paidAfterCancel", "released")


def orders_as_csv(orders: Iterable[Order], *, has_header: bool) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_ALL)
    if has_header:
        writer.writeheader()
    writer.writerows(map(_row, orders))
    return text.getvalue()


def _row(order: Order) -> dict[str, str]:
    customer = order["customer"]
    flags = [flag for flag in _FLAGS if order.get(flag)]
    if is_test(order):
        flags.append("test")
    return {
        "number": str(order["number"]),
        "placed": order["at"][: len("YYYY-MM-DDThh:mm:ss")],
        "status": order["status"],
        "name": as_text(customer["name"]),
        "email": as_text(customer["email"]),
        "address": as_text(customer["address"]),
        "note": as_text(customer["note"]),
        "items": "\n".join(
            f"{line['quantity']} × {line['title']} ({line['sku']})" for line in order["lines"]
        ),
        "currency": order["currency"],
        "subtotal": order["subtotal"],
        "shipping": order["shipping"],
        "tax": order["tax"],
        "total": order["total"],
        "date": order["date"],
        "flags": " ".join(flags),
        "discount": order.get("discount", ""),
        "code": as_text(order.get("code", "")),
        "refunded": order.get("refunded", ""),
        "shipped": order["shipment"]["at"][: len("YYYY-MM-DDThh:mm:ss")] if "shipment" in order else "",
    }
