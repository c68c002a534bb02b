"""Reads a store's documents and text files for the matches of one search."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Self, cast

from storewright.content.documents.keys import value_at
from storewright.content.documents.levels import levels
from storewright.content.documents.limits import MAX_TEXT_BYTES
from storewright.content.documents.paths import DocPath
from storewright.content.fields.general import with_general
from storewright.content.files.names import BUNDLES, content_type_of, is_text_type
from storewright.content.files.records import FileRecord
from storewright.content.replacing.documents import Hit, hits_in, with_replacements
from storewright.content.replacing.matching import Finder
from storewright.content.replacing.places import Place, Places, file_runs
from storewright.core.calls import Call
from storewright.core.catalogue import uses
from storewright.core.catalogue.edition import EditionStore, catalogue_of
from storewright.core.catalogue.tables import unpack, values_of
from storewright.core.commits.originals import original_of
from storewright.core.files.records import blob_name, last_live
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.jsontext import Json

# The key under which a file's text is found.
CONTENT = ("content",)
_AT_ONCE = 100
_NAMED = 5
_SPELLINGS = 10


class Surveyed(NamedTuple):
    path: DocPath
    rev: int
    hits: list[Hit]


@dataclass
class Scope:
    """The locales, folders and documents that a request names. With none, it is the whole store."""

    folders: set[str] = field(default_factory=set)
    documents: set[DocPath] = field(default_factory=set)
    # Folders inside `files`, each with its last slash.
    prefixes: tuple[str, ...] = ()

    @classmethod
    async def of(cls, edition: View, texts: Sequence[str] | None) -> Self:
        locales = await edition.locales()
        stored = uses.folders(catalogue_of(edition).db)
        # A language that was dropped keeps its documents, and no path reaches them.
        folders = [
            each for each in stored if not (path := DocPath(each, "")).is_content or path.locale in locales
        ]
        if texts is None:
            return cls(set(folders))
        scope = cls()
        for text in texts:
            name = text.strip("/").removeprefix(f"store/{edition.space.store_id}/")
            inside = {
                folder
                for folder in folders
                if f"{folder}/".startswith(f"{name}/")
                or (DocPath(folder, "").is_content and DocPath(folder, "").collection == name)
            }
            if inside or name in locales:
                scope.folders |= inside
            else:
                await scope._add(edition, name)
        return scope

    async def _add(self, edition: View, name: str) -> None:
        with suppress(ApiError):
            if (folder := await edition.folder(name)) == name and not DocPath(folder, "").is_content:
                return
        path = await edition.path(name)
        if await edition.stored(path) is not None:
            self.documents.add(path)
        elif path.folder == "files" and any(
            each.id.startswith(f"{path.id}/") for each in uses.paths_in(catalogue_of(edition).db, "files")
        ):
            self.prefixes += (f"{path.id}/",)
        else:
            raise ApiError("not_found", f"There is nothing at {path}.")

    def __contains__(self, path: DocPath) -> bool:
        is_below = path.folder == "files" and path.id.startswith(self.prefixes)
        return is_below or path.folder in self.folders or path in self.documents

    def all_folders(self) -> list[str]:
        files = ["files"] if self.prefixes else []
        return sorted({*self.folders, *(path.folder for path in self.documents), *files})


@dataclass
class Survey:
    call: Call
    edition: View
    finder: Finder
    scope: Scope
    places: Places
    # The text files that could not be read.
    unread: list[DocPath] = field(default_factory=list)
    # How often the text has been met in other capitals.
    spellings: Counter[str] = field(default_factory=Counter)

    @classmethod
    async def of(cls, call: Call, edition: View, finder: Finder, paths: Sequence[str] | None) -> Self:
        db = catalogue_of(edition).db
        elements = {
            path.id: uses.fields_in(values_of(db, path)) or [] for path in uses.paths_in(db, "elements")
        }
        translations = values_of(db, DocPath("setup", "translations")) or {}
        keys = {key for level in levels(translations) for group in level.of(dict) for key in group}
        return cls(call, edition, finder, await Scope.of(edition, paths), Places(elements, keys))

    @classmethod
    async def of_latest(cls, call: Call, space: Space, finder: Finder, paths: Sequence[str] | None) -> Self:
        edition = View(EditionStore(call.documents, await call.catalogues.open(space, "latest")), space)
        return await cls.of(call, edition, finder, paths)

    async def documents(self, start: DocPath | None = None) -> AsyncIterator[Surveyed]:
        """Those that have a match, in order, from `start` on."""
        start = start or DocPath("", "")
        db = catalogue_of(self.edition).db
        sql = "SELECT name, rev, body FROM documents WHERE folder = ? AND name >= ? ORDER BY name LIMIT ?"
        for folder in (each for each in self.scope.all_folders() if each >= start.folder):
            low = start.id if folder == start.folder else ""
            while rows := db.execute(sql, (folder, low, _AT_ONCE)).fetchall():
                low = rows[-1][0] + "\x00"
                # A view of its own, so that what was read for these is let go.
                view = self.edition.only(())
                for name, rev, body in rows:
                    path = DocPath(folder, name)
                    if path in self.scope and (hits := await self.hits(view, path, unpack(body))):
                        texts = (
                            match.text for hit in hits for match in hit.matches if match.reason == "case"
                        )
                        self.spellings.update(texts)
                        yield Surveyed(path, rev, hits)
                await asyncio.sleep(0)

    async def hits(self, view: View, path: DocPath, values: Json) -> list[Hit]:
        fields = await view.fields(path) or [] if path.is_content else []
        if not path.is_content:
            # Parsing a large template takes long enough to stall every other request.
            hits = await asyncio.to_thread(hits_in, self.places.of(path, values, fields), self.finder)
            return (
                hits + await self._in_file(path, cast(FileRecord, values)) if path.folder == "files" else hits
            )
        hits = hits_in(self.places.of(path, values, fields), self.finder)
        if (
            not any(hit.is_replaced for hit in hits)
            or (original := await original_of(view, path)) in self.scope
        ):
            return hits
        if (source := await view.stored(original)) is None:
            return hits
        # The commit would put the original's general values back.
        kept = with_general(with_replacements(values, hits), source, fields)
        return [
            hit if value_at(kept, list(map(str, hit.steps))) == hit.replaced else hit.left("shared")
            for hit in hits
        ]

    async def _in_file(self, path: DocPath, file: FileRecord) -> list[Hit]:
        if not is_text_type(file["contentType"]):
            return []
        if (text := await self._text_of(file)) is None:
            self.unread.append(path)
            return []
        place = Place(CONTENT, text, file_runs(file["contentType"].partition(";")[0]))
        hits = await asyncio.to_thread(hits_in, [place], self.finder)
        if hits and await self._is_fixed(path, file):
            # No other spelling or option would change it, so none is suggested.
            matches = [match._replace(reason="uploaded", splice=None) for match in hits[0].matches]
            return [hits[0]._replace(matches=matches)]
        return hits

    async def _text_of(self, file: FileRecord) -> str | None:
        if file["size"] > MAX_TEXT_BYTES:
            return None
        content = await self.call.blobs.get(blob_name(self.edition.space.store_id, file))
        with suppress(UnicodeDecodeError):
            return None if content is None else content.decode()
        return None

    async def _is_fixed(self, path: DocPath, file: FileRecord) -> bool:
        if path.id.partition("/")[0] == BUNDLES or not is_text_type(content_type_of(path.id) or "text/plain"):
            return True
        live = await last_live(View(self.call.documents, self.edition.space), path)
        return any(each and each.get("permanent") for each in (file, live))

    def other_spellings(self) -> dict[str, int]:
        return dict(self.spellings.most_common(_SPELLINGS))

    def warning(self) -> str | None:
        if not self.unread:
            return None
        named = ", ".join(map(str, self.unread[:_NAMED])) + (" and more" if self.unread[_NAMED:] else "")
        return f"{len(self.unread)} file(s) are too large or not UTF-8, and were not searched: {named}."
