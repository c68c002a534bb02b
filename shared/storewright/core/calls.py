"""What a route's handler is given, and how a function becomes one."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from storewright.api.contracts.route import A, AnyRoute, B, Route, StoreBody
from storewright.api.rights import Caller
from storewright.content.documents.paths import Env
from storewright.core.hosts import Hosts
from storewright.core.space import Space, View
from storewright.crypto import Signer
from storewright.frozen import frozen
from storewright.net.fetch import Fetcher
from storewright.storage.blobs import BlobStore
from storewright.storage.records import DocumentStore

if TYPE_CHECKING:
    from storewright.core.catalogue.catalogues import Catalogues
    from storewright.core.looks.browser import Browser


@frozen
class Call:
    documents: DocumentStore
    blobs: BlobStore
    catalogues: "Catalogues"
    signer: Signer
    hosts: Hosts
    fetcher: Fetcher
    caller: Caller
    # Returns once this store's job has ended. Jobs make commits, so a commit cannot import it.
    outwait: Callable[["Call", str, str], Awaitable[None]]
    # Made on first use, since few requests look at a page.
    browser: Callable[[], "Browser"]

    def view(self, body: StoreBody, env: Env | None = None) -> View:
        """A view of the records themselves, which on prod may hold half of a publish."""
        return View(self.documents, Space(body.store_id, env or body.env))

    async def edition(self, body: StoreBody, env: Env | None = None) -> View:
        """A view of one whole moment, with a catalogue behind it: the live edition, or the working copy."""
        return await self.catalogues.edition(Space(body.store_id, env or body.env))


Handler = Callable[[Call, B], Awaitable[A]]


@frozen
class Implementation:
    route: AnyRoute
    handle: Handler[Any, Any]


# By path, for the modules that have been imported so far.
IMPLEMENTATIONS: dict[str, Implementation] = {}


def implements(route: Route[..., B, A]) -> Callable[[Handler[B, A]], Handler[B, A]]:
    """Makes the function the route's handler. mypy holds it to the declared body and answer."""

    def register(handle: Handler[B, A]) -> Handler[B, A]:
        if route.path in IMPLEMENTATIONS:
            raise TypeError(f"{route.path} is implemented twice.")
        IMPLEMENTATIONS[route.path] = Implementation(route, handle)
        return handle

    return register
