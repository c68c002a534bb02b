"""One moment of a store, with a script's writes laid over it. They wait in a temporary file."""

from collections.abc import Iterator, Sequence
from typing import cast

from storewright.content.documents.paths import FOLDERS, DocPath
from storewright.core.catalogue.edition import EditionStore
from storewright.core.catalogue.handle import Catalogue
from storewright.core.catalogue.scratch import ScratchFile
from storewright.core.catalogue.tables import pack, unpack
from storewright.core.commits.draft import Draft
from storewright.core.commits.entry_deletion import entry_remains
from storewright.core.commits.rehearsed import RehearsedWrite
from storewright.core.commits.slugs import slug_writes
from storewright.core.editions.head import head_key
from storewright.core.space import View
from storewright.core.stored import Deletion, StoredDocument
from storewright.errors import ApiError
from storewright.jsontext import Json, same
from storewright.storage.records import DocumentStore, Key, Put, Record

MAX_DOCUMENTS = 100_000
# Compressed. On a function the file is memory.
MAX_STAGED_BYTES = 128 * 2**20
_RECORDS_KEPT = 64
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA mmap_size = 0;
CREATE TABLE records (kind TEXT, scope TEXT, name TEXT, body BLOB, PRIMARY KEY (kind, scope, name));
CREATE TABLE writes (family TEXT, folder TEXT, name TEXT, over INTEGER, PRIMARY KEY (family, folder))
    WITHOUT ROWID;
CREATE INDEX writes_by_folder ON writes (folder);
CREATE TABLE touched (how TEXT, name TEXT, PRIMARY KEY (how, name)) WITHOUT ROWID;
CREATE TABLE listed (place INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE sorting (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
BEGIN;
"""


class Workspace(EditionStore):
    """Its `get_many` shows what is staged as if it were saved, so each write is judged as a tool's would be.

    A staged document keeps the revision that it replaces. Queries see only the moment itself.
    """

    def __init__(self, documents: DocumentStore, catalogue: Catalogue) -> None:
        super().__init__(documents, catalogue)
        self.space = catalogue.space
        self._underneath = EditionStore(documents, catalogue)
        self._file = ScratchFile()
        self.db = self._file.connect()
        self.db.executescript(_SCHEMA)
        # Settings, schemas and the like, which every write asks for again.
        self._kept: dict[Key, Record | None] = {}
        self._bytes = 0
        # How many documents differ from the moment.
        self.total = 0
        # How many times a document was read, or written, for the first time.
        self.progress = 0

    def close(self) -> None:
        self.db.close()

    def view(self) -> View:
        return View(self, self.space)

    def moment_view(self) -> View:
        return View(self._underneath, self.space)

    async def get_many(self, keys: Sequence[Key]) -> list[Record | None]:
        return [self._kept[key] if key in self._kept else await self._get(key) for key in keys]

    async def _get(self, key: Key) -> Record | None:
        sql = "SELECT body FROM records WHERE kind = ? AND scope = ? AND name = ?"
        if row := self.db.execute(sql, (*key.shelf, key.id)).fetchone():
            record = Record(key, unpack(row[0]), "staged") if row[0] else None
        else:
            (record,) = await self._underneath.get_many([key])
        if self._is_asked_often(key, record):
            if len(self._kept) >= _RECORDS_KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[key] = record
        return record

    def _is_asked_often(self, key: Key, record: Record | None) -> bool:
        if key.shelf.kind != "documents":
            return key.shelf.kind == "changes" or key == head_key(self.space)
        is_structure = key.shelf.scope.split("/", 2)[2] in ("store", *FOLDERS)
        return is_structure and record is not None

    def note(self, how: str, name: str) -> None:
        self.progress += self.db.execute("INSERT OR IGNORE INTO touched VALUES (?, ?)", (how, name)).rowcount

    def note_read(self, path: DocPath) -> None:
        self.note("read", str(path))

    def knows(self, path: DocPath) -> bool:
        """Whether the script has been shown the document, or made it."""
        sql = "SELECT 1 FROM touched WHERE how IN ('read', 'made') AND name = ?"
        return self.db.execute(sql, (str(path),)).fetchone() is not None

    def is_written(self, path: DocPath) -> bool:
        sql = "SELECT 1 FROM touched WHERE how IN ('written', 'made') AND name = ?"
        return self.db.execute(sql, (str(path),)).fetchone() is not None

    def has_writes_in(self, folder: str) -> bool:
        return self.db.execute("SELECT 1 FROM writes WHERE folder = ?", (folder,)).fetchone() is not None

    async def take(self, draft: Draft) -> None:
        """Lays the draft's documents over the moment, unless two entries would share an address."""
        for write in await slug_writes(draft, draft.changed):
            self._lay(write.key, write.data if isinstance(write, Put) else None)
        moment = self.moment_view()
        for path, values in draft.changed.items():
            over = await moment.latest_rev(path)
            earlier = await draft.document(path)
            document: Json | None = None
            deletion: Json | None = None
            if values is not None:
                created = earlier["created"] if earlier else (await draft.now()).timestamp()
                document = dict(StoredDocument(rev=over, values=values, created=created))
            elif over:
                remains = path.is_content and await entry_remains(draft, path)
                deletion = dict(Deletion(rev=over, entryRemains=remains))
            self._lay(self.space.document(path), document)
            if earlier is None or values is None:
                self._lay(self.space.deletion(path), deletion)
            self.note("written" if earlier else "made", str(path))
            if same(values, await moment.stored(path)):
                sql = "DELETE FROM writes WHERE family = ? AND folder = ?"
                self.total -= self.db.execute(sql, (path.family, path.folder)).rowcount
            else:
                sql = "INSERT OR IGNORE INTO writes VALUES (?, ?, ?, ?)"
                self.total += self.db.execute(sql, (path.family, path.folder, path.id, over)).rowcount
        if self.total > MAX_DOCUMENTS or self._bytes > MAX_STAGED_BYTES:
            raise ApiError(
                "too_large",
                f"A script writes at most {MAX_DOCUMENTS:,} documents, and {MAX_STAGED_BYTES // 2**20} MiB "
                "when compressed. Look for an endless loop, or divide the work.",
            )

    def _lay(self, key: Key, data: Json | None) -> None:
        place = (*key.shelf, key.id)
        body = b"" if data is None else pack(data)
        sql = "SELECT length(body) FROM records WHERE kind = ? AND scope = ? AND name = ?"
        (replaced,) = self.db.execute(sql, place).fetchone() or (-len(repr(place)),)
        self._bytes += len(body) - replaced
        self.db.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", (*place, body))
        self._kept.pop(key, None)

    def written_folders(self) -> list[str]:
        return [folder for (folder,) in self.db.execute("SELECT DISTINCT folder FROM writes")]

    def writes(self) -> Iterator[tuple[DocPath, RehearsedWrite]]:
        """In the order of their families."""
        sql = "SELECT body FROM records WHERE kind = ? AND scope = ? AND name = ?"
        for folder, name, over in self.db.execute("SELECT folder, name, over FROM writes ORDER BY family"):
            (body,) = self.db.execute(sql, (*self.space.folder(folder), name)).fetchone()
            values = cast(StoredDocument, unpack(body))["values"] if body else None
            yield DocPath(folder, name), RehearsedWrite(over=over, values=values)
