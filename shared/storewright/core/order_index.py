"""The index fields by which an owner finds orders. Most end in the order's time, so they list by it."""

from collections.abc import Mapping
from typing import Any

from storewright.ids import digest

# Every order has this field, but for those of format 1 until they are saved again.
STATUS_FIELD = "statusAt"
_FIELD_OF_GROUP = {"toShip": "shippingAt", "shipped": "shippingAt", "attention": "attentionAt"}
_FLAGS = ("paidAfterCancel", "paymentProblem", "unsentMail")


def groups_of(order: Mapping[str, Any]) -> list[str]:
    """The filters that show the order."""
    groups = [order["status"]]
    is_waiting = order["status"] in ("paid", "invoiced") and "shipment" not in order
    if "shipment" in order:
        groups.append("shipped")
    is_test = order.get("payment", {}).get("isTest")
    if is_waiting and not order.get("released") and not is_test:
        groups.append("toShip")
    if any(order.get(flag) for flag in _FLAGS) or (is_waiting and (order.get("oversold") or is_test)):
        groups.append("attention")
    return groups


def field_of(group: str) -> str:
    return _FIELD_OF_GROUP.get(group, STATUS_FIELD)


def email_mark(address: str) -> str:
    return digest(address.lower())[:16]


def order_fields(order: Mapping[str, Any]) -> dict[str, str]:
    fields = {field_of(group): f"{group} {order['at']}" for group in groups_of(order)}
    fields["numberAt"] = f"{order.get('number')} {order['at']}"
    fields["emailAt"] = f"{email_mark(order.get('customer', {}).get('email', ''))} {order['at']}"
    return fields
