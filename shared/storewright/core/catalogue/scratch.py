"""Temporary SQLite files, each of which goes with the last object that uses it."""

import shutil
import sqlite3
import tempfile
import time
import weakref
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

_PREFIX = "storewright-catalogues-"
_LOCK = "owner.db"
# A process locks its folder just after making it.
_YOUNG_SECONDS = 60


class ScratchFile:
    """A path for one database. Its folder also holds the write-ahead log."""

    def __init__(self) -> None:
        parent = _process_folder().path
        # A cleaner of temporary files may have taken it from a process that has run for weeks.
        parent.mkdir(mode=0o700, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=parent))
        self.path = folder / "catalogue.db"
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)

    def connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        # Nothing here has to outlast a crash. On a function the file is in memory, and mapping shares that.
        db.executescript("PRAGMA synchronous = OFF; PRAGMA mmap_size = 1073741824")
        return db

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.path.parent.glob("*"))


class _ProcessFolder:
    """Locked while its process lives, so that a later one can tell what a killed process left behind."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = _locked(self.path)
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


@cache
def _process_folder() -> _ProcessFolder:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError, sqlite3.Error):
            if time.time() - folder.stat().st_mtime > _YOUNG_SECONDS:
                with closing(_locked(folder)):
                    shutil.rmtree(folder)
    return _ProcessFolder()


def _locked(folder: Path) -> sqlite3.Connection:
    """SQLite's lock works on every system, and ends with its process."""
    lock = sqlite3.connect(folder / _LOCK, timeout=0, isolation_level=None, check_same_thread=False)
    lock.execute("BEGIN EXCLUSIVE")
    return lock
