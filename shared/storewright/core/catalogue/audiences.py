"""Who asks about a folder, and so which documents stand for its entries, and how they are read."""

from collections.abc import Iterator
from datetime import datetime

from storewright.content.documents.moments import moment_of
from storewright.content.fields.places import LAST
from storewright.content.fields.selection import Condition
from storewright.core.catalogue import bits
from storewright.core.catalogue.facts import DUE, HELD_BACK, VALUE
from storewright.core.catalogue.filtering import matching
from storewright.core.catalogue.folders import Folder
from storewright.core.catalogue.ordering import Part
from storewright.core.catalogue.tables import read_shelf
from storewright.frozen import frozen


@frozen
class Visitors:
    """They get each entry that is shown at this time: its translation, or else its original."""

    now: datetime


@frozen
class Editors:
    """They get the folder's documents, drafts included."""

    # With the copies of general values that translations store, in place of the originals'.
    stored: bool = False
    # With the originals of untranslated entries, and without what is left of deleted ones.
    with_originals: bool = False
    # Only entries with this status. A translation has its original's, unless that is simply published.
    status: str | None = None


def due_times(folder: Folder) -> Iterator[tuple[float, bits.Packed]]:
    """When the folder's scheduled documents are due."""
    for written, entries in folder.values(DUE, (VALUE,)):
        if moment := moment_of(written, folder.zone):
            yield moment.timestamp(), entries


def shown_in(own: Folder, originals: Folder, time: float) -> list[Part]:
    """What `visible_entry` decides, for every entry at once."""
    if own is originals:
        return [Part(own, _visible(own, time))]
    visible_originals = _visible(originals, time)
    translated = _visible(own, time) & (visible_originals | _never_had_original(own, originals))
    return [Part(own, translated), Part(originals, visible_originals & ~translated)]


def _visible(folder: Folder, time: float) -> int:
    def work_out() -> int:
        due = bits.union(entries for due_at, entries in due_times(folder) if due_at <= time)
        return folder.present & ~folder.having(HELD_BACK) | due

    return folder.remembered(("visible", time), work_out)


def edited_in(own: Folder, originals: Folder, editors: Editors) -> list[Part]:
    parts = [Part(own, own.present)]
    if editors.with_originals and own is not originals:
        translated = own.present & (originals.present | _never_had_original(own, originals))
        parts = [Part(own, translated), Part(originals, originals.present & ~translated)]
    if editors.status is None:
        return parts
    held = originals.having(HELD_BACK)
    return [
        Part(
            folder,
            _with_status(originals, editors.status, held & each)
            | _with_status(folder, editors.status, each & ~held),
        )
        for folder, each in parts
    ]


def _with_status(folder: Folder, status: str, among: int) -> int:
    if status == "published":
        return among & ~folder.having(HELD_BACK)
    return matching(folder, [Condition("status", "==", status)], among)


def _never_had_original(own: Folder, originals: Folder) -> int:
    """The translations with no original, less those whose entry was deleted."""

    def work_out() -> int:
        if not (alone := own.present & ~originals.present):
            return 0
        prefix = f"{originals.name}/"
        graves = read_shelf(own.db, "graves", "", prefix, prefix + LAST, -1)
        deleted = (path.removeprefix(prefix) for path, grave in graves if not grave.get("entryRemains"))
        return alone & ~own.named(deleted)

    return own.remembered(("without original",), work_out)
