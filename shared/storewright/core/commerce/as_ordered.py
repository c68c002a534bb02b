"""The store as it stood at one moment in an order's life."""

from datetime import datetime

from storewright.api.contracts.commerce import Order
from storewright.content.documents.paths import DocPath
from storewright.core.past.view import PastView
from storewright.core.space import View
from storewright.jsontext import Json, same

COMMERCE = DocPath("setup", "commerce")


class AsOrdered(PastView):
    """Its currency is always the order's."""

    def __init__(self, view: View, order: Order, at: str) -> None:
        self.moment = datetime.fromisoformat(at)
        super().__init__(view, self.moment.timestamp())
        self._currency = order["currency"]
        self.has_old_markup = False

    async def values(self, path: DocPath) -> Json | None:
        values = await super().values(path)
        if path == COMMERCE:
            return (values or {}) | {"currency": self._currency}
        if path == self.space.root:
            return values or await self.stored(path)
        if not path.is_content and path.folder != "setup" and not same(values, await self.stored(path)):
            self.has_old_markup = True
        return values
