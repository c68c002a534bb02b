"""What the renderer itself gives to templates, under the names that they use."""

from typing import NotRequired, TypedDict


class NavItem(TypedDict):
    """One of `@nav`."""

    label: str
    url: str
    current: bool


class LanguageItem(TypedDict):
    """One of `@languages`."""

    locale: str
    name: str
    url: str
    current: bool


class CategoryItem(TypedDict):
    """`@category` or, with `current`, one of `(categories …)`."""

    key: str
    label: str
    url: str | None
    current: NotRequired[bool]
    description: NotRequired[str]
    # On a tag's page, the tag.
    tag: NotRequired[str]


class PagingLinks(TypedDict, total=False):
    """`@paging`. It is empty on a page that has no paged listing."""

    page: int
    pages: int
    # How many entries all the pages list.
    total: int
    previous: str
    next: str
