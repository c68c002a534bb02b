"""`CoreApi`, and the typed client that tools use over it.

Most functions import this as they start, so a feature's contracts are imported only where they are called.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from dataclasses import field, replace
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack, cast

from storewright.api.contracts.route import A, AnyRoute, P, Route, WriteBody
from storewright.api.gate import Gate
from storewright.api.rights import Caller
from storewright.api.shapes import Shape
from storewright.content.documents.paths import REGISTRY, Env
from storewright.content.documents.readings import ABSENT, Readings, Shown, concerning
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json

if TYPE_CHECKING:
    from storewright.api.contracts.documents import DocumentPage, ShownDocument, WrittenDocument
    from storewright.content.routing.records import RegistryRow

# `await core_api(route, body)` gives the route's answer or raises `ApiError`.
CoreApi = Callable[[str, Json], Awaitable[Json]]


T = TypeVar("T")


async def call_route(api: CoreApi, route: Route[P, Any, A], /, *_: P.args, **body: P.kwargs) -> A:
    """Calls a route that names no store. Any other is called through a `StoreClient`."""
    return cast(A, await api(route.path, _on_the_wire(route, body)))


def _on_the_wire(route: AnyRoute, body: Json) -> Json:
    """The body under its keys on the wire. It is not validated here, as core does that for every client."""
    fields = route.body.model_fields
    return {fields[name].alias: _plain(value) for name, value in body.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, Shape):
        return value.model_dump(by_alias=True, exclude_unset=True)
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, list) and value and isinstance(value[0], Shape | tuple):
        return [_plain(item) for item in value]
    return value


async def caller_behind(api: CoreApi) -> Caller:
    from storewright.api.contracts import stores

    who = await call_route(api, stores.WHOAMI)
    return Caller(who["subject"], who["role"], frozenset(who["capabilities"]), who["storeId"])


@frozen
class WriteTicket:
    """Which change set a write joins, and what makes repeating it harmless."""

    change_id: str | None = None
    via: str = "api"
    key: str | None = None
    # Identifies the call that the key stands for, so that reusing the key for another is refused.
    fingerprint: str | None = None
    # Only look for the receipt of an earlier attempt; never write.
    replay_only: bool = False
    # What the model has read. A write over anything newer is a conflict, unless its own chat wrote that.
    read: Readings = field(default_factory=dict)
    earlier_changes: list[str] = field(default_factory=list)
    # Set where a person can be asked, as in a turn.
    gate: Gate | None = None
    # What History calls the change.
    title: str | None = None

    def body(self, paths: Collection[str] = ()) -> Json:
        """The ticket's keys in a request. `paths` are those that the write names, if it names any."""
        body: Json = {
            "changeId": self.change_id,
            "via": self.via,
            "idempotencyKey": self.key,
            "fingerprint": self.fingerprint,
            "replayOnly": self.replay_only,
        }
        if self.title:
            body["changeTitle"] = self.title
        read = concerning(self.read, paths) if paths else self.read
        if read:
            body["read"] = read
            body["earlierChanges"] = self.earlier_changes
        if self.gate:
            body["gate"] = self.gate.model_dump(by_alias=True, exclude_none=True)
        return body


class TicketChanges(TypedDict, total=False):
    """Any of a `WriteTicket`'s fields."""

    change_id: str | None
    via: str
    key: str | None
    fingerprint: str | None
    replay_only: bool
    read: Readings
    earlier_changes: list[str]
    gate: Gate | None
    title: str | None


@frozen
class StoreClient:
    """One environment of one store. Keyword arguments are the fields of the route's body."""

    api: CoreApi
    store_id: str
    env: Env = "demo"
    ticket: WriteTicket = field(default_factory=WriteTicket)
    # Where a tool notes each document that its result shows.
    shown: Shown = field(default_factory=Shown)

    def for_entry(self, entry: int | str) -> "StoreClient":
        """A client for one of several commits that a single call makes: each needs a receipt of its own."""
        return self.with_ticket(key=f"{self.ticket.key}:{entry}" if self.ticket.key else None)

    def without_receipts(self) -> "StoreClient":
        """A client for writes that change nothing when they are repeated."""
        return self.with_ticket(key=None, fingerprint=None)

    def with_ticket(self, **changes: Unpack[TicketChanges]) -> "StoreClient":
        return replace(self, ticket=replace(self.ticket, **changes))

    def relative(self, path: str) -> str:
        return path.strip("/").removeprefix(f"store/{self.store_id}/")

    async def call(self, route: Route[P, Any, A], /, *_: P.args, **body: P.kwargs) -> A:
        """Calls the route in this store. A write always carries the ticket, so no tool can leave it out."""
        sent = _on_the_wire(route, body)
        if issubclass(route.body, WriteBody):
            named = [sent, *sent.get("writes", ()), *sent.get("texts", ())]
            sent |= self.ticket.body([each["path"] for each in named if "path" in each])
        return cast(A, await self.api(route.path, {"storeId": self.store_id, "env": self.env, **sent}))

    async def rows(
        self, route: Route[P, Any, A], rows_of: Callable[[A], list[T]], /, *args: P.args, **body: P.kwargs
    ) -> AsyncIterator[T]:
        """What a route lists, through all of its pages."""
        while True:
            page = await self.call(route, *args, **body)
            # Handed over one by one, so that no two pages are held at once.
            rows = rows_of(page)
            rows.reverse()
            while rows:
                yield rows.pop()
            if "cursor" not in page:
                return
            body["cursor"] = page["cursor"]

    async def read(
        self, path: str, *, fields: list[str] | None = None, rev: int | None = None, editing: bool = False
    ) -> "ShownDocument":
        from storewright.api.contracts import documents

        return await self.call(documents.READ, path=path, fields=fields, rev=rev, editing=editing)

    async def find(
        self, path: str, *, fields: list[str] | None = None, rev: int | None = None, editing: bool = False
    ) -> "ShownDocument | None":
        try:
            return await self.read(path, fields=fields, rev=rev, editing=editing)
        except ApiError as error:
            if error.code == "not_found":
                return None
            raise

    async def current(self, path: str) -> "ShownDocument":
        """The document or, if there is none, empty values at rev 0: what a write of it would start from."""
        return await self.find(path) or {"path": path, "rev": ABSENT, "values": {}}

    async def show(self, path: str) -> Json | None:
        """The values of a document that the tool's result will show whole; None if there is none."""
        found = await self.find(path)
        self.shown.whole(path, found["rev"] if found else ABSENT)
        return found["values"] if found else None

    async def root(self) -> Json:
        """The values of the store's root document, which has its name and locales."""
        return dict((await self.read(f"store/{self.store_id}"))["values"])

    async def collections(self) -> "list[RegistryRow]":
        """The registry's rows."""
        registry = await self.find(str(REGISTRY))
        return list(registry["values"].get("collections", [])) if registry else []

    def everything_in(
        self,
        folder: str,
        *,
        fields: list[str] | None = None,
        where: Json | None = None,
        stored: bool = False,
        editing: bool = False,
    ) -> "AsyncIterator[ShownDocument]":
        from storewright.api.contracts import documents

        return self.rows(
            documents.LIST,
            lambda page: page["documents"],
            path=folder,
            limit=200,
            fields=fields,
            where=where,
            stored=stored,
            editing=editing,
        )

    async def list_page(
        self,
        path: str,
        *,
        limit: int,
        fields: list[str] | None = None,
        where: Json | None = None,
        max_bytes: int | None = None,
    ) -> "DocumentPage":
        """The first page of a folder."""
        from storewright.api.contracts import documents

        return await self.call(
            documents.LIST,
            path=path,
            limit=limit,
            fields=fields,
            where=where,
            max_bytes=max_bytes or documents.MAX_PAGE_BYTES,
        )

    async def merge(
        self,
        path: str,
        values: Json,
        *,
        rev: int | None = None,
        whole: Sequence[str] = (),
        unless_in_use: bool = False,
    ) -> "WrittenDocument":
        """Merges the values into the document, creating it if there is none."""
        from storewright.api.contracts import documents

        return await self.call(
            documents.CREATE,
            path=path,
            values=values,
            rev=rev,
            whole=list(whole),
            unless_in_use=unless_in_use,
        )
