"""Everything that is stored under a store's id, and which of it a backup holds.

Chats are found by `storage.chats.sessions_of`, and due work by `due_of_store`. Tokens, invitations,
memberships and domains are on the install's own shelves, and name their store.
"""

from typing import NamedTuple

from storewright.storage.records import DocumentStore, Key, Position, Query, Record, Shelf


class Owned(NamedTuple):
    # One shelf for the whole store. Any other kind has shelves below the store's id.
    is_store_wide: bool = False
    is_backed_up: bool = False


OWNED: dict[str, Owned] = {
    "members": Owned(is_store_wide=True, is_backed_up=True),
    "changes": Owned(is_store_wide=True, is_backed_up=True),
    "bills": Owned(is_store_wide=True, is_backed_up=True),
    "usage": Owned(is_store_wide=True, is_backed_up=True),
    "documents": Owned(is_backed_up=True),
    "graves": Owned(is_backed_up=True),
    "unpublished": Owned(is_backed_up=True),
    "slugs": Owned(is_backed_up=True),
    "formerSlugs": Owned(is_backed_up=True),
    "formerRoutes": Owned(is_backed_up=True),
    "importedValues": Owned(is_backed_up=True),
    "journal": Owned(is_backed_up=True),
    "customers": Owned(is_backed_up=True),
    "stock": Owned(is_backed_up=True),
    "serviceVersions": Owned(is_backed_up=True),
    "serviceState": Owned(is_backed_up=True),
    "releases": Owned(is_store_wide=True, is_backed_up=True),
    "releasePins": Owned(is_backed_up=True),
    # Secret.
    "clientLinks": Owned(is_store_wide=True),
    "keyrings": Owned(is_store_wide=True),
    "serviceSecrets": Owned(),
    # Derived.
    "heads": Owned(),
    "log": Owned(),
    # Short-lived.
    "backups": Owned(is_store_wide=True),
    "blobRemovals": Owned(is_store_wide=True),
    "daySpend": Owned(is_store_wide=True),
    "jobParts": Owned(),
    "jobs": Owned(is_store_wide=True),
    "claims": Owned(),
    "designPreviews": Owned(),
    "formSenders": Owned(),
    "importFindings": Owned(),
    "linkPins": Owned(),
    "lookLines": Owned(is_store_wide=True),
    "presence": Owned(),
    "receipts": Owned(),
    "rehearsals": Owned(),
    "reviewPictures": Owned(is_store_wide=True),
    "reviews": Owned(),
    "serviceLogs": Owned(),
    # Only in a store of format 1, until its upgrade has swept them away.
    "search": Owned(),
    "stamps": Owned(),
    "uses": Owned(),
}


async def records_of(
    documents: DocumentStore, kind: str, store_id: str, after: Key | None = None, limit: int = 100
) -> list[Record]:
    """A page of the store's records of one kind."""
    if OWNED[kind].is_store_wide:
        place = Position("", after.id) if after else None
        return await documents.query(Query(Shelf(kind, store_id), after=place, limit=limit))
    return await documents.below(Shelf(kind, store_id), after, limit)
