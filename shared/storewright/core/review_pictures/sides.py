"""The two sites that a review lies between. Each is an environment, or the live site with pins over it."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from itertools import islice

from storewright.api.rights import OPERATOR
from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.comparison.pinned import Pinned
from storewright.core.comparison.source import Source, remembered
from storewright.core.comparison.unpublished import Unpublished
from storewright.core.documents.site_reader import StoreReader
from storewright.core.past.pins import Pins, pin
from storewright.core.publishing.pinned_publish import pinned_edition
from storewright.core.render.site import Site
from storewright.core.space import Space, View
from storewright.ids import digest
from storewright.jsontext import Json, same

_AT_ONCE = 50

Documents = dict[DocPath, Json | None]


@dataclass
class Side:
    space: Space
    pins: Pins | None = None

    async def edition(self, call: Call) -> View:
        if not self.pins:
            return await call.catalogues.edition(self.space)
        # Nothing is saved, and whoever may read the review may see what it would give.
        return await pinned_edition(replace(call, caller=OPERATOR), self.space.store_id, "review", self.pins)

    async def site(self, call: Call) -> Site:
        return await Site.load(StoreReader(await self.edition(call)))

    async def identity(self, call: Call) -> str:
        """Changes whenever this side's documents do."""
        point = catalogue_of(await call.catalogues.edition(self.space)).point["token"]
        return digest(self.space.env, point, [(str(path), each) for path, each in (self.pins or {}).items()])


async def sides_of(source: Source) -> tuple[Side, Side]:
    store_id = source.view.space.store_id
    demo, prod = Space.both(store_id)
    if isinstance(source, Pinned):
        return Side(prod), Side(prod, source.pins)
    if isinstance(source, Unpublished) and source.selection is None and not source.left:
        return Side(prod), Side(demo)
    present = [await Side(space).identity(source.call) for space in (demo, prod)]
    key = ("sides", source.view.space, source.name, await source.state(), *present)
    return await remembered(source.call, key, lambda: _pinned_sides(source))


async def _pinned_sides(source: Source) -> tuple[Side, Side]:
    store_id = source.view.space.store_id
    prod = Space(store_id, "prod")
    if isinstance(source, Unpublished):
        return Side(prod), Side(prod, await pin(source.call.documents, store_id, source.batches()))
    befores: Documents = {}
    afters: Documents = {}
    async for batch in source.batches():
        for path, before, after in batch:
            befores.setdefault(path, before)
            afters[path] = after
    return await _present_with(source, befores), await _present_with(source, afters)


async def _present_with(source: Source, documents: Documents) -> Side:
    """The source's environment as it is now, but for these documents."""
    call = source.call
    space = source.view.space
    present = await call.catalogues.edition(space)
    documents = {path: each for path, each in documents.items() if not same(each, await present.stored(path))}
    if not documents:
        return Side(space)
    if space.env == "demo":
        async for batch in (await Unpublished.of(call, space.store_id, None)).batches():
            for path, _, after in batch:
                documents.setdefault(path, after)
    live = await call.catalogues.edition(Space(space.store_id, "prod"))

    async def over_live() -> AsyncIterator[list[Versions]]:
        remaining = iter(documents.items())
        while batch := list(islice(remaining, _AT_ONCE)):
            yield [Versions(path, await live.stored(path), values) for path, values in batch]

    return Side(live.space, await pin(call.documents, space.store_id, over_live()))
