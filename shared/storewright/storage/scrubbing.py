"""Removes the traces of deleted records from a database that keeps them in its own files."""

from typing import Protocol, runtime_checkable

from storewright.storage.records import DocumentStore


@runtime_checkable
class Scrubbable(Protocol):
    async def scrub(self) -> None: ...


async def scrub(documents: DocumentStore) -> None:
    """Raises `unavailable` if a reader still holds them. On Firestore, that is all Google's to do."""
    if isinstance(documents, Scrubbable):
        await documents.scrub()
