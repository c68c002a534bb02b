"""Former addresses: a commit notes each slug, route and category segment that it vacates.

Each environment notes its own, so the live site redirects exactly the addresses that it once had.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.documents.spelling import composed
from storewright.content.routing.addresses import Routing, segment_of, slug_of
from storewright.content.routing.records import FormerHolder
from storewright.content.routing.redirects import Address
from storewright.core.space import View
from storewright.jsontext import Json
from storewright.storage.records import Key, Put, Write


@dataclass
class VacatedAddresses:
    view: View
    holders: dict[Key, FormerHolder] = field(default_factory=dict)
    addresses: list[str | None] = field(default_factory=list)

    @classmethod
    async def of(cls, view: View, changed: Mapping[DocPath, Json | None]) -> "VacatedAddresses":
        vacated = cls(view)
        routing = await view.routing()
        for path, after in changed.items():
            if (before := await view.stored(path)) is None:
                continue
            if path == REGISTRY:
                vacated._note_registry(Routing.of(await view.root(), before), routing)
            elif path.is_content:
                vacated._note_slug(routing, path, before, after)
        return vacated

    def _note_slug(self, routing: Routing, path: DocPath, before: Json, after: Json | None) -> None:
        slug = slug_of(path.id, before)
        if after is None:
            # A deleted translation moves to the address of the entry that stands in for it.
            has_moved = path.locale != routing.default_locale
        else:
            has_moved = slug != slug_of(path.id, after)
        if has_moved:
            key = self.view.space.former_slug(path.locale, path.collection, composed(slug))
            self.holders[key] = {"entry": path.id}
            self.addresses.append(routing.address(path.locale, path.collection, path.id, before))

    def _note_registry(self, old: Routing, new: Routing) -> None:
        space = self.view.space
        for collection, route in old.routes.items() - new.routes.items():
            self.holders[space.former_route(composed(route))] = {"collection": collection}
        for collection, categories in old.categories.items():
            for category in categories:
                kept = new.category(collection, category["key"])
                for locale in new.locales:
                    if kept and (segment := segment_of(category, locale)) != segment_of(kept, locale):
                        key = space.former_slug(locale, collection, composed(segment))
                        self.holders[key] = {"category": kept["key"]}
                        self.addresses.append(old.category_address(locale, collection, category))

    async def outdated_retirements(self) -> list[DocPath]:
        """The retirements to delete: an address that was retired, taken and now left redirects once more."""
        paths = [Address.parse(address).retirement_path for address in self.addresses if address]
        records = await self.view.fetch(map(self.view.space.document, paths))
        return [path for path, record in zip(paths, records, strict=True) if record]

    async def writes(self) -> list[Write]:
        await self.view.fetch(self.holders)
        return [Put(key, dict(holder), await self.view.record(key)) for key, holder in self.holders.items()]
