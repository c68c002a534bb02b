"""The site's part in mail. It sends none: it notes letters, and asks the admin function to hurry."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

from storewright.api.contracts.tick import HURRY
from storewright.core.letters import Letter, letter_key
from storewright.net.tls import tls_context
from storewright.web.backend import Backend

_TICKET_SECONDS = 120
_ASKING_SECONDS = 0.5
_ANSWER_SECONDS = 300
_log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, backend: Backend) -> None:
        self.is_set_up = bool(backend.settings.optional("STOREWRIGHT_MAIL_FROM"))
        self._admin_url = backend.settings.url("STOREWRIGHT_ADMIN_URL")
        self._signer = backend.signer
        self._calls: set[asyncio.Task[None]] = set()

    async def hurry(self, store_id: str, letters: Sequence[Letter]) -> None:
        """Waits until the request has left, since a function gets little CPU after its response.

        It does not wait for the answer. Whatever goes wrong, the next tick sends the letters.
        """
        if not letters or not self._admin_url:
            return
        ids = [letter_key(store_id, letter).id for letter in letters]
        has_left = asyncio.Event()
        call = asyncio.create_task(
            self._call(self._signer.sign("due", {"ids": ids}, _TICKET_SECONDS), has_left)
        )
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        with suppress(TimeoutError):
            await asyncio.wait_for(has_left.wait(), _ASKING_SECONDS)

    async def _call(self, ticket: str, has_left: asyncio.Event) -> None:
        import httpx

        async def body() -> AsyncIterator[bytes]:
            yield b"{}"
            has_left.set()

        headers = {"Authorization": f"Bearer {ticket}", "Content-Length": "2"}
        try:
            async with httpx.AsyncClient(verify=tls_context(), timeout=_ANSWER_SECONDS) as http:
                response = await http.post(self._admin_url + HURRY.path, content=body(), headers=headers)
                response.raise_for_status()
        except httpx.HTTPError as error:
            _log.warning("The admin function was not reached, so mail waits for the tick: %r", error)
        finally:
            has_left.set()
