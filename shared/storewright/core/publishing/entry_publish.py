"""Publishing an entry: whichever of its documents are chosen, the live site keeps it one thing."""

from dataclasses import dataclass

from storewright.content.documents.paths import DocPath
from storewright.content.fields.general import with_general
from storewright.content.fields.records import FieldDeclaration
from storewright.core.commits.draft import Draft
from storewright.core.commits.locales import documents_of
from storewright.core.commits.originals import is_deleted, original_of
from storewright.core.commits.unpublished import published_base
from storewright.core.space import View
from storewright.core.stored import Deletion
from storewright.jsontext import Json
from storewright.storage.records import Put


@dataclass
class EntryPublish:
    """One entry's publishing. It merges `paths` in order; any not `chosen` brings general values only."""

    chosen: list[DocPath]
    paths: list[DocPath]
    fields: list[FieldDeclaration]
    # The first document, as it will be live and as it is now. It decides the general values.
    first: tuple[Json, Json | None] | None = None

    @classmethod
    async def of(cls, demo: View, prod: Draft, chosen: list[DocPath]) -> "EntryPublish":
        """The publishing of one family. A document that is no entry passes through unchanged."""
        locales = await prod.locales()
        if not chosen[0].is_content or len(locales) == 1:
            return cls(chosen, chosen, [])
        live = [path for path in await documents_of(prod, chosen[0]) if path not in chosen]
        await demo.fetch(key(path) for path in live for key in (demo.space.unpublished, demo.space.document))
        others = [
            path
            for path in live
            if await demo.stored(path) is not None and await published_base(demo, path) is not None
        ]
        ranks = {locale: rank for rank, locale in enumerate(locales)}
        paths = sorted([*chosen, *others], key=lambda path: ranks.get(path.locale, len(ranks)))
        return cls(chosen, paths, await prod.fields(chosen[0]) or [])

    def source(self, path: DocPath, base: Json | None, stored: Json | None) -> Json | None:
        """What is published of the document that demo has `stored`."""
        if path in self.chosen or base is None or stored is None:
            return stored
        return with_general(base, stored, self.fields, base)

    def comparable(self, side: Json | None) -> Json | None:
        """One side of a translation's merge. The first document has settled the general values."""
        if side is None or self.first is None:
            return side
        published, live = self.first
        return with_general(side, published, self.fields, live)

    def merged(self, values: Json | None, live: Json | None) -> None:
        if self.first is None and values is not None:
            self.first = values, live

    async def carry_deletion(self, demo: View, prod: Draft) -> None:
        """An entry that was deleted before its original was ever live must not arrive as its translations."""
        if not self.chosen[0].is_content:
            return
        original = await original_of(prod, self.chosen[0])
        if original in self.chosen or await prod.values(original) is not None:
            return
        if await is_deleted(demo, original) and not await is_deleted(prod, original):
            key = prod.space.deletion(original)
            earlier = await prod.deletion(original)
            deletion = Deletion(rev=earlier["rev"] if earlier else 0)
            prod.also.append(Put(key, dict(deletion), await prod.record(key)))
        elif (in_demo := await demo.deletion(original)) and in_demo.get("entryRemains"):
            # A restore has brought the entry back as it was before it had an original.
            prod.also += await unhiding(prod, original)


async def unhiding(view: View, original: DocPath) -> list[Put]:
    """The writes after which a deleted original no longer hides its entry's translations."""
    if not await is_deleted(view, original):
        return []
    record = await view.record(view.space.deletion(original))
    assert record
    return [Put(record.key, record.data | {"entryRemains": True}, record)]
