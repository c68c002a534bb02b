"""What the renderer needs to read: one environment of one store."""

from collections.abc import Iterable
from typing import Protocol

from storewright.content.fields.listing import FacetCount, Question
from storewright.content.routing.records import RedirectRule
from storewright.frozen import frozen
from storewright.jsontext import Json


@frozen
class Entry:
    """A content document. `locale` is the one it is stored in, which may be a fallback."""

    locale: str
    collection: str
    id: str
    values: Json


@frozen
class Listing:
    """A page of entries, and what was counted over all the pages."""

    entries: list[Entry]
    total: int
    facets: dict[str, list[FacetCount]]
    # Where the first entry stands in the order. Of two searches, the better match has the lower.
    first_place: str = ""


class SiteReader(Protocol):
    store_id: str
    # False while a write is planned, when there is no edition to ask.
    can_list: bool

    async def read(self, path: str) -> Json | None:
        """A document's values; None if there is none, or if no document could have that path."""
        ...

    async def read_all(self, paths: Iterable[str]) -> list[Json | None]:
        """Reads several documents, at the same time if that is quicker."""
        ...

    async def is_deleted(self, path: str) -> bool:
        """Whether an entry was deleted with this document, rather than never written in its locale."""
        ...

    async def locate(self, locale: str, collection: str, slug: str) -> str | None:
        """The id of the entry that holds this slug in exactly this locale."""
        ...

    async def former_holder(self, locale: str, collection: str, slug: str) -> Json | None:
        """What last had this slug."""
        ...

    async def former_collection(self, route: str) -> str | None:
        """The collection that last had this route."""
        ...

    async def select(self, locale: str, collection: str, question: Question) -> Listing:
        """Entries that visitors may see, the untranslated ones from the default locale."""
        ...

    async def overriding_redirects(self) -> dict[str, RedirectRule]:
        """The redirects that hide a page, by the address that each is from."""
        ...

    async def all_sold_out(self) -> dict[str, set[str]]:
        """The SKUs of which none is left, by product."""
        ...

    async def sold_out(self, product: str, skus: frozenset[str]) -> frozenset[str]:
        """Those of one product's SKUs of which none is left."""
        ...
