"""What every route is: a body, the right that it needs, and a function."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, Field

from storewright.api.gate import Gate
from storewright.api.rights import Caller, Capability
from storewright.api.shapes import Shape
from storewright.content.documents.paths import STORE_ID, Env
from storewright.content.documents.readings import Readings
from storewright.core.hosts import Hosts
from storewright.core.space import Space, View
from storewright.crypto import Signer
from storewright.jsontext import Json
from storewright.net.fetch import Fetcher
from storewright.storage.blobs import BlobStore
from storewright.storage.records import DocumentStore


def _checked_store_id(text: str) -> str:
    if not STORE_ID.fullmatch(text):
        raise ValueError("a store id is up to 50 lower-case letters, digits and single hyphens")
    return text


StoreId = Annotated[str, AfterValidator(_checked_store_id)]
ChangeId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_:-]{0,99}$")]


class StoreBody(Shape):
    store_id: StoreId
    env: Env = "demo"


class WriteBody(StoreBody):
    change_id: ChangeId | None = None
    via: str = Field("api", pattern=r"^[a-z]{1,20}$")
    idempotency_key: str | None = Field(None, min_length=1, max_length=300)
    fingerprint: str | None = Field(None, max_length=100)
    replay_only: bool = False
    gate: Gate | None = None
    read: Readings = Field(
        default_factory=dict, description="The revisions at which the writer read keys: {path: {key: rev}}."
    )


@dataclass(frozen=True)
class Call:
    documents: DocumentStore
    blobs: BlobStore
    signer: Signer
    hosts: Hosts
    fetcher: Fetcher
    caller: Caller

    def view(self, body: StoreBody, env: Env | None = None) -> View:
        return View(self.documents, Space(body.store_id, env or body.env))


B = TypeVar("B", bound=Shape)


@dataclass(frozen=True)
class Route(Generic[B]):
    """`needs` is None where any valid token may call. A write also checks each path that it touches."""

    body: type[B]
    needs: Capability | None
    handle: Callable[[Call, B], Awaitable[Json]]


Routes = dict[str, Route[Any]]
