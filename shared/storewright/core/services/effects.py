"""A service as a look may run it: it reads and computes, and whatever else it tries is refused."""

from typing import Any

from storewright.core.services.operations import Operations
from storewright.errors import ApiError

# A list of what is allowed, so that a binding that is added later is closed to a look.
_HARMLESS = {"content.get", "content.list", "content.count", "state.get", "digest", "sign", "verify"}


class EffectGuard:
    was_tried = False

    def guarded(self, operations: Operations) -> Operations:
        return {name: run if name in _HARMLESS else self._refuse for name, run in operations.items()}

    async def _refuse(self, arguments: list[Any]) -> None:
        self.was_tried = True
        raise ApiError("forbidden", "This is only a look, so nothing is saved or sent.")
