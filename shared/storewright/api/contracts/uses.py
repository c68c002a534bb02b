"""What uses a document."""

from typing import NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody


class ListUsersBody(StoreBody):
    path: str = Field(description="A file, element, entry, schema, template or service. It need not exist.")
    limit: int = Field(default=25, ge=1, le=200)
    cursor: str | None = None


class User(TypedDict):
    path: str
    # An entry's title, an element's or a template's name, or the address that a redirect is from.
    title: NotRequired[str]


class UsersPage(TypedDict):
    # In order of path. Each of an entry's locales is a document of its own.
    usedBy: list[User]
    total: int
    cursor: NotRequired[str]
    note: NotRequired[str]


LIST_USERS = Route(
    "/admin/used-by",
    "List the documents that use, refer to or link to a document.",
    ListUsersBody,
    UsersPage,
    needs="store.read",
)
