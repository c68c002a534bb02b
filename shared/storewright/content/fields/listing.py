"""A question about a folder's entries, and its answer."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from storewright.content.fields.places import Place
from storewright.content.fields.selection import Condition, Selection
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import size_of

MAX_FACETS = 10
MAX_FACET_VALUES = 200
# A facet whose key ends in this counts the names in a group, such as those of the variants' options.
MEMBERS = ".*"


class FacetCount(TypedDict):
    value: str | int | float | bool
    # How many of the matching entries have it.
    count: int


def facets_that_fit(facets: dict[str, list[FacetCount]], room: int) -> dict[str, list[FacetCount]]:
    """The commonest values of each key, in about `room` bytes. What one key leaves, the others share."""
    kept: dict[str, list[FacetCount]] = {key: [] for key in facets}
    for done, key in enumerate(sorted(facets, key=lambda key: size_of(facets[key]))):
        share = room // (len(facets) - done)
        for count in facets[key]:
            size = size_of(count) + 1
            if size > share:
                break
            kept[key].append(count)
            share -= size
            room -= size
    return kept


@frozen
class Question:
    """Asks for a page of the entries that match. With a `search` and no order, the best come first."""

    selection: Selection = Selection()
    search: str | None = None
    limit: int = 0
    # Where the page starts: after a place, and so many entries further on.
    after: Place | None = None
    offset: int = 0
    # The keys whose values are to be counted.
    facets: Sequence[str] = ()
    # The id of an entry to leave out.
    without: str | None = None
    # The ids of further entries to leave out.
    excluded: tuple[str, ...] = ()
    # With no order and no search, entries that meet more of these come first.
    alike: tuple[Condition, ...] = ()
    # Whether the search looks only at what visitors are shown.
    is_public: bool = False
    # Whether a visitor made it up. There is no end to such questions, so their answers are kept apart.
    is_passing: bool = False

    def __post_init__(self) -> None:
        if len(self.facets) > MAX_FACETS:
            raise ApiError("invalid", f"A listing counts the values of at most {MAX_FACETS} keys.")


class Found(NamedTuple):
    # Of the document that stands for the entry, which may be its original.
    folder: str
    place: Place

    @property
    def id(self) -> str:
        return self.place.id


class Answer(NamedTuple):
    """Its askers share it, so none may alter it."""

    found: Sequence[Found]
    # How many entries match, on all pages.
    total: int
    # By key: its commonest values, and then in their order.
    facets: dict[str, list[FacetCount]]
