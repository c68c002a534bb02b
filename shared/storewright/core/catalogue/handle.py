"""A catalogue at one point, which never changes."""

import sqlite3
import weakref

from storewright.core.catalogue.memory import Memory
from storewright.core.catalogue.scratch import ScratchFile
from storewright.core.editions.head import Point
from storewright.core.space import Space


class Catalogue:
    """Open read transactions: they go on seeing its point while the file moves to others."""

    def __init__(self, space: Space, point: Point, file: ScratchFile) -> None:
        self.space = space
        self.point = point
        self.memory = Memory()
        # The file stays for as long as anyone reads it.
        self._file = file
        # For the event loop, and for one worker thread at a time. From Python 3.12, two threads that run one
        # statement on one connection get each other's rows.
        self.db = self._connected()
        self.worker_db = self._connected()

    def _connected(self) -> sqlite3.Connection:
        db = self._file.connect()
        weakref.finalize(self, db.close)
        db.execute("BEGIN")
        # A transaction takes its view at its first read.
        db.execute("SELECT 1 FROM documents LIMIT 1").fetchall()
        return db
