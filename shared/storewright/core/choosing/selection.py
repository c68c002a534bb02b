"""What a publish carries: revisions of the working copy's documents, or parts of them, as of one moment."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from storewright.api.contracts.history import Needed
from storewright.content.documents.parts import PartKey, with_part
from storewright.content.documents.paths import DocPath
from storewright.core.editions.head import Point, head_in, read_head
from storewright.core.jobs.batches import in_order
from storewright.core.jobs.work import Plan
from storewright.core.journal.reading import values_at
from storewright.core.space import View
from storewright.jsontext import Json

# A key, and the revision that it is taken from.
Part = tuple[int, PartKey]


class Carried(NamedTuple):
    """It is stored as a list, which `Carried(*stored)` reads."""

    # The revision in demo; None where the document is deleted.
    rev: int | None
    # One that is not chosen is another locale of a chosen entry, and brings its general values only.
    is_chosen: bool = True
    # If given, only these go, and the rest stays as it was last published.
    parts: list[Part] | None = None

    def with_parts(self, rev: int, keys: Iterable[PartKey]) -> "Carried":
        earlier: list[Part] = [(self.rev or 0, ())] if self.parts is None else self.parts
        return Carried(rev, parts=[*earlier, *((rev, key) for key in keys)])


NOTHING = Carried(None, parts=[])


@dataclass
class Selection:
    point: Point
    documents: dict[DocPath, Carried]
    # What goes along with the chosen things: that which changes other pages, and the rest.
    also_publishes: list[Needed] = field(default_factory=list)
    brings: list[Needed] = field(default_factory=list)

    def plan(self) -> Plan:
        documents = {path: self.documents[path] for path in in_order(self.documents)}
        return Plan(documents, {"point": self.point["token"]})


async def latest_point(view: View) -> Point:
    return head_in(await read_head(view.documents, view.space))["latest"]


async def carried_values(demo: View, path: DocPath, carried: Carried, base: Json | None) -> Json | None:
    """The version of the document that is carried, given the values that it was last published with."""
    if carried.parts is None:
        return await values_of_rev(demo, path, carried.rev)
    sources = {rev: await values_of_rev(demo, path, rev) for rev in {rev for rev, _ in carried.parts}}
    for rev, key in carried.parts:
        base = with_part(base, sources[rev], key)
    return base


async def values_of_rev(demo: View, path: DocPath, rev: int | None) -> Json | None:
    if rev is None:
        return None
    document = await demo.document(path)
    return document["values"] if document and document["rev"] == rev else await values_at(demo, path, rev)
