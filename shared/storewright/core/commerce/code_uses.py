"""How often each discount code is in use. A count moves in the commit that moves its order."""

from collections import Counter
from collections.abc import Iterable

from storewright.api.contracts.commerce import Order
from storewright.content.commerce.discounts import folded
from storewright.core.space import View
from storewright.ids import digest
from storewright.storage.records import Key, Put, Write

# An order before and after a commit. None stands for one that is not there.
OrderMove = tuple[Order | None, Order | None]


def _key(view: View, code: str) -> Key:
    name = digest(folded(code))[:24]
    return view.space.shelf("stock", "counters").key(f"code-{name}")


async def uses_of(view: View, code: str) -> int:
    record = await view.record(_key(view, code))
    return int(record.data["uses"]) if record else 0


async def code_writes(view: View, moves: Iterable[OrderMove]) -> list[Write]:
    """The counts after these moves. An order that has come to nothing gives its use back."""
    changes: Counter[Key] = Counter()
    for before, after in moves:
        for order, step in ((before, -1), (after, 1)):
            if order and "code" in order and order["status"] not in ("cancelled", "lapsed", "refunded"):
                changes[_key(view, order["code"])] += step
    keys = [key for key, change in changes.items() if change]
    return [
        Put(key, {"uses": max(0, (record.data["uses"] if record else 0) + changes[key])}, record)
        for key, record in zip(keys, await view.fetch(keys), strict=True)
    ]
