"""Whatever names a schema's fields, other than its entries: templates, the registry and code."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass

from storewright.content.commerce.products import PRODUCTS
from storewright.content.documents.paths import LAYOUT, REGISTRY, DocPath
from storewright.content.routing.records import rows_of
from storewright.content.schemas.rebinding import Elsewhere, Meaning, rebound
from storewright.core.catalogue.tables import values_of
from storewright.core.catalogue.uses import paths_in
from storewright.core.schemas.entries import Entries, collection_of
from storewright.errors import ApiError
from storewright.jsontext import Json, same

SOURCE_KEYS = {"templates/web": ("html",), "elements": ("html",), "templates/store": ("data", "subject")}
_READ_BY_THE_SHOP = ("price", "variants", "variants.sku", "variants.price", "variants.options")


@dataclass
class Namers:
    entries: Entries

    def __post_init__(self) -> None:
        self._db = self.entries.db
        self._renames = self.entries.migration.renames
        self._collection, self._only = collection_of(self.entries.schema)

    def refuse_fixed_names(self) -> None:
        """The product itself reads some fields by their names."""
        reasons = {}
        if self._collection == PRODUCTS:
            reasons = dict.fromkeys(_READ_BY_THE_SHOP, "the cart reads it by that name")
        rows = rows_of(values_of(self._db, REGISTRY))
        if any(row["key"] == self._collection and row.get("reorder") for row in rows):
            reasons["order"] = 'it holds the order made by hand. First turn off "reorder"'
        for key in map(".".join, self._renames.names):
            if key in reasons:
                raise ApiError("invalid", f'Nothing was saved. "{key}" cannot be renamed: {reasons[key]}.')

    async def survey(self, updated_since: float | None = None) -> tuple[list[DocPath], list[str]]:
        """The documents that follow the renames, and what someone must look at."""
        changing = []
        doubts: list[str] = []
        for folder in (*SOURCE_KEYS, "setup", "services"):
            for path in list(paths_in(self._db, folder, updated_since)):
                values = values_of(self._db, path) or {}
                followed, own = await self.followed(path, values)
                doubts += [f"{path} {doubt}" for doubt in own]
                if not same(followed, values):
                    changing.append(path)
        return changing, [*self._others_shown(), *doubts]

    async def followed(self, path: DocPath, values: Json) -> tuple[Json, list[str]]:
        if path == REGISTRY and not self._only:
            return self._registry(values), []
        if path.folder == "services":
            code = values.get("code") or ""
            named = [name for name in sorted(self._renames.old_names) if _has_word(code, name)]
            return values, [f'has "{name}" in its code, which is never rewritten' for name in named]
        doubts: list[str] = []
        for key in SOURCE_KEYS.get(path.folder, ()):
            source = values.get(key)
            if isinstance(source, str) and any(name in source for name in self._names()):
                await asyncio.sleep(0)
                result = rebound(source, self._root_of(path), self.entries.migration, self._entries_of)
                values = values | {key: result.source}
                doubts += result.doubts
        return values, doubts

    def _names(self) -> set[str]:
        """A template that has none of these words shows nothing that changes."""
        return {self._collection, "lookup", "element", *(key[-1] for key in self.entries.migration.reached)}

    def _registry(self, values: Json) -> Json:
        rows: list[Json] = [dict(row) for row in rows_of(values)]
        for row in rows:
            for setting in ("columns", "filters"):
                if row["key"] == self._collection and row.get(setting):
                    row[setting] = list(dict.fromkeys(map(self._renames.dotted_after, row[setting])))
        return values | {"collections": rows} if rows else values

    def _entries_of(self, collection: str | None, entry_id: str | None) -> Meaning:
        if collection is None:
            return Elsewhere.UNSURE
        if collection != self._collection:
            return Elsewhere.OTHER
        if entry_id is None:
            return Elsewhere.UNSURE if self._only else ()
        is_ours = (
            entry_id == self._only if self._only else not self.entries.has_own_schema(collection, entry_id)
        )
        return () if is_ours else Elsewhere.OTHER

    def _root_of(self, path: DocPath) -> Meaning:
        if path.folder != "templates/web":
            return Elsewhere.OTHER
        if path.id == LAYOUT:
            # The layout is given each page's values, whatever its collection.
            names = set(self.entries.migration.top_keys)
            return Elsewhere.UNSURE if any(self._declaring(names)) or "title" in names else ()
        collection, only = collection_of(path)
        if self._only and not only and values_of(self._db, DocPath(path.folder, self.entries.schema.id)):
            return Elsewhere.OTHER
        return self._entries_of(collection, only or None)

    def _declaring(self, names: set[str]) -> Iterator[DocPath]:
        """The other schemas that have a top-level field with one of these names."""
        for path in list(paths_in(self._db, "schemas")):
            fields = (values_of(self._db, path) or {}).get("fields", ())
            if path != self.entries.schema and any(field["key"] in names for field in fields):
                yield path

    def _others_shown(self) -> Iterator[str]:
        if self._only:
            return
        for path in self._declaring({key[0] for key in self._renames.names}):
            if collection_of(path)[0] == self._collection:
                yield f"{path} keeps the old name, which its collection's templates no longer show"


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) is not None
