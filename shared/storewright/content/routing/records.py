"""Redirects, former slugs and the registry of collections, `setup/data`, as they are stored."""

from typing import Required, TypedDict

from storewright.jsontext import Json


class Category(TypedDict, total=False):
    """One of a collection's categories. `labels`, `descriptions` and `segments` are by locale."""

    key: Required[str]
    label: str | None
    labels: dict[str, str] | None
    segments: dict[str, str] | None
    description: str | None
    descriptions: dict[str, str] | None
    # Never stored: a tag's page is shown as that of a category.
    tag: str


class RegistryRow(TypedDict, total=False):
    """One collection. `groups` are the ids of the groups that list it."""

    key: Required[str]
    label: str | None
    route: str | None
    columns: list[str] | None
    reorder: bool | None
    groups: list[str] | None
    categories: list[Category] | None
    # What visitors may filter its listing by, in place of the usual.
    filters: list[str] | None
    # False leaves it out of the site's search.
    search: bool | None


class RegistryGroup(TypedDict):
    """A heading under which the console lists collections."""

    id: str
    name: str


class FormerHolder(TypedDict, total=False):
    """What last had a slug or a route. It has one key: an entry's id, or a category's or collection's key."""

    entry: str
    category: str
    collection: str


def rows_of(registry: Json | None) -> list[RegistryRow]:
    """The collections in the values of `setup/data`."""
    return (registry or {}).get("collections") or []


def groups_of(registry: Json | None) -> list[RegistryGroup]:
    """The groups in the values of `setup/data`."""
    return (registry or {}).get("groups") or []


# A document under `redirects/`. It has `redirect`, for every locale, or `redirects`, by locale.
RedirectRule = TypedDict(
    "RedirectRule",
    {
        "from": Required[str],
        "redirect": str,
        "redirects": dict[str, str],
        "temporary": bool,
        "overridePage": bool,
    },
    total=False,
)
