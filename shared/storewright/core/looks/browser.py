"""What core needs of the browser function, in this process or in another."""

from typing import Protocol

from storewright.api.contracts.looks import BrowserStatus, LookOrder, Seen


class Browser(Protocol):
    async def look(self, order: LookOrder) -> Seen: ...

    def status(self) -> BrowserStatus:
        """Starts nothing, so that asking wakes no function."""

    async def aclose(self) -> None: ...
