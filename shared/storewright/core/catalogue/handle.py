"""A catalogue at one point, which never changes."""

import weakref

from storewright.core.catalogue.memory import Memory
from storewright.core.catalogue.scratch import ScratchFile
from storewright.core.editions.head import Point
from storewright.core.space import Space


class Catalogue:
    """An open read transaction: it goes on seeing its point while the file moves to others."""

    def __init__(self, space: Space, point: Point, file: ScratchFile) -> None:
        self.space = space
        self.point = point
        self.memory = Memory()
        # The file stays for as long as anyone reads it.
        self._file = file
        self.db = file.connect()
        weakref.finalize(self, self.db.close)
        self.db.execute("BEGIN")
        # A transaction takes its view at its first read.
        self.db.execute("SELECT 1 FROM documents LIMIT 1").fetchall()
