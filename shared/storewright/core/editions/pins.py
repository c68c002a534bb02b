"""The points at which reviews were made. The log is kept from there on, to tell what has changed since."""

from storewright.core.editions.head import Point
from storewright.core.space import Space
from storewright.storage.records import DocumentStore, Query, Shelf


def review_shelf(store_id: str) -> Shelf:
    return Space(store_id, "demo").shelf("reviews")


def pin_fields(demo: Point, prod: Point) -> dict[str, str]:
    return {"demo": f"{demo['number']:012d}", "prod": f"{prod['number']:012d}"}


async def earliest_pinned(documents: DocumentStore, space: Space) -> list[int]:
    """The number of that point, if there is a review."""
    found = await documents.query(Query(review_shelf(space.store_id), space.env, limit=1))
    return [int(record.sorted_as) for record in found]
