"""Creating, listing and deleting stores, and learning whose token this is."""

from typing import Literal

from pydantic import Field, with_config
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody
from storewright.api.rights import Capability, Role
from storewright.api.shapes import Shape

Starter = Literal["shop", "blog", "business", "empty", "bare"]


class NewStoreBody(StoreBody):
    name: str | None = None
    locales: list[str] | None = Field(default=None, min_length=1)
    starter: Starter | None = Field(
        default=None,
        description='"empty", the default, has a layout, tokens and sections. "bare" has none of them.',
    )
    # Start from the sample shop instead of a starter.
    sample: bool = False


@with_config(extra="allow")
class StoreSummary(TypedDict):
    """A store's id, with the values of its root document, to which its owner may have added."""

    storeId: str
    name: str
    locales: list[str]


class DeleteStoreBody(StoreBody):
    confirm: str = Field(description="The store's id once more.")


class DeletedStore(TypedDict):
    storeId: str
    # If false, the store is out of use, and due work erases the rest.
    erased: bool
    # The id cannot be used again before then.
    idFreeAt: str


class StoreList(TypedDict):
    stores: list[StoreSummary]


class TokenHolder(TypedDict):
    subject: str
    role: Role
    capabilities: list[Capability]
    # Null for the operator, whose token is good for every store.
    storeId: str | None


CREATE = Route(
    "/project/stores/create",
    "Create a store.",
    NewStoreBody,
    StoreSummary,
    needs="settings.write",
    operator_only=True,
)
DELETE = Route(
    "/project/stores/delete",
    "Delete a store and everything of it. It cannot be undone.",
    DeleteStoreBody,
    DeletedStore,
    needs="settings.write",
    operator_only=True,
)
LIST = Route(
    "/project/stores/list", "List the stores that the token is good for.", Shape, StoreList, needs=None
)
WHOAMI = Route("/project/whoami", "Read whose token this is, and its rights.", Shape, TokenHolder, needs=None)
