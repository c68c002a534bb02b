"""The indexes that a catalogue keeps over its copy of the documents."""

import sqlite3
from collections.abc import Sequence
from typing import Protocol

from storewright.core.catalogue import entry_index, sitemap_facts, tables, uses
from storewright.core.catalogue.tables import Changed
from storewright.ids import digest

# Raise it when an index would hold something else for the same documents. Older snapshots are then rebuilt.
_MEANING = 4


class Index(Protocol):
    """A module that derives tables from `documents`."""

    SCHEMA: str

    def update(self, db: sqlite3.Connection, changed: Sequence[Changed]) -> None:
        """Runs in a worker thread, once the copy is a whole space again. Each path comes once.

        A path whose deletion record alone has changed comes as deleted, with the id 0.
        """
        ...


INDEXES: tuple[Index, ...] = (entry_index, uses, sitemap_facts)
SCHEMA = tables.SCHEMA + "".join(index.SCHEMA for index in INDEXES)
LAYOUT = digest(_MEANING, SCHEMA)[:16]
