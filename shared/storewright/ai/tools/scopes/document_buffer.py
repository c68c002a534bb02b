"""The documents that one call of a scope's tool reads and changes."""

import copy
from collections.abc import AsyncIterator, Iterable

from storewright.ai.tools.kit.tool import Result, ToolContext
from storewright.api.contracts import documents
from storewright.api.contracts.documents import FileText, ReplacedDocuments, Replacement, ShownDocument
from storewright.content.documents.paths import REGISTRY
from storewright.content.documents.readings import ABSENT, WHOLE
from storewright.content.routing.records import RegistryRow, rows_of
from storewright.errors import ApiError
from storewright.jsontext import Json


class ListedDocument(ShownDocument):
    # Its path within the folder that was listed.
    id: str


class DocumentBuffer:
    """Reads each document once, and holds changes to it until `commit` saves them all together."""

    def __init__(self, ctx: ToolContext) -> None:
        self.ctx = ctx
        self._revs: dict[str, int] = {}
        self._values: dict[str, Json | None] = {}
        self._changed: dict[str, None] = {}
        self._texts: list[FileText] = []

    async def find(self, path: str) -> Json | None:
        if path not in self._values:
            stored = await self.ctx.store.find(path, editing=True)
            self._revs[path] = stored["rev"] if stored else ABSENT
            self._values[path] = stored["values"] if stored else None
        return copy.deepcopy(self._values[path])

    async def values(self, path: str) -> Json:
        """The document's values, which are empty if there is no such document."""
        return await self.find(path) or {}

    async def rev(self, path: str) -> int:
        await self.find(path)
        return self._revs[path]

    async def put(self, path: str, values: Json | None) -> None:
        """Replaces the document's values. None deletes it."""
        if await self.find(path) != values:
            self._values[path] = values
            self._changed[path] = None

    def put_text(self, path: str, rev: int, content: str) -> None:
        """Writes the text file that was read at `rev`."""
        self._texts.append(FileText(path=path, rev=rev, content=content))

    async def show(self, path: str, keys: Iterable[str] = (WHOLE,)) -> None:
        """Notes that the result shows these keys of the document, or that there is no such document."""
        rev = await self.rev(path)
        self.ctx.store.shown.keys(path, rev, keys if rev else [WHOLE])

    async def show_missing(self) -> None:
        for path in [path for path, values in self._values.items() if values is None]:
            await self.show(path)

    async def locales(self) -> list[str]:
        root = await self.values(f"store/{self.ctx.store.store_id}")
        return list(root.get("locales", ["en"]))

    async def default_locale(self) -> str:
        return (await self.locales())[0]

    async def locale(self, wanted: str | None = None) -> str:
        """The locale that is asked for, else the editor's, else the default."""
        locales = await self.locales()
        locale = wanted or self.ctx.editor.get("locale") or locales[0]
        if locale not in locales:
            raise ApiError("invalid", f"The locales are: {', '.join(locales)}.")
        return locale

    async def collections(self) -> list[RegistryRow]:
        return rows_of(await self.find(str(REGISTRY)))

    async def counts(self, folders: list[str]) -> dict[str, int]:
        """How many documents are stored in each folder."""
        return (await self.ctx.store.call(documents.COUNT, paths=folders))["counts"]

    async def listed(
        self, folder: str, *, fields: list[str], editing: bool = False
    ) -> AsyncIterator[ListedDocument]:
        """Yields the folder's documents as they are stored, without the changes that are held here."""
        async for document in self.ctx.store.everything_in(folder, fields=fields, editing=editing):
            yield {**document, "id": document["path"].removeprefix(f"{folder}/")}

    async def commit(self, answer: Result) -> ReplacedDocuments:
        """Saves the changes, unless any document that was read has changed since."""
        writes = [
            Replacement(path=path, rev=self._revs[path], values=self._values[path]) for path in self._changed
        ]
        based_on = {path: rev for path, rev in self._revs.items() if path not in self._changed}
        return await self.ctx.store.call(
            documents.REPLACE, writes=writes, texts=self._texts, based_on=based_on, answer=answer
        )
