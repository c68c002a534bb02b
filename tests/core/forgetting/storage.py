"""What an install has stored, seen from below."""

import json
from contextlib import contextmanager

from storewright.content.documents.paths import DocPath
from storewright.core.journal.reading import read_revisions
from storewright.core.owned import records_of
from storewright.core.space import Space, View
from storewright.jsontext import size_of
from storewright.storage.records import Put

DAY = 24 * 3600


class Killed(Exception):
    """Nothing in the product expects it, so nothing tidies up after it."""


@contextmanager
def killed_after(install, commits):
    """From then on nothing is saved. Yields a list that is not empty if it came to that."""
    documents = install.backend.documents
    commit, made, refused = documents.commit, [], []

    async def mortal(writes):
        if len(made) >= commits:
            refused.append(writes)
            raise Killed
        made.append(writes)
        return await commit(writes)

    documents.commit = mortal
    try:
        yield refused
    finally:
        del documents.commit


async def stored(install, kind):
    return await records_of(install.backend.documents, kind, install.store, limit=10_000)


async def stored_bytes(install, kind="journal"):
    return sum(size_of(record.data) for record in await stored(install, kind))


async def history(install):
    """Each revision's values as text, which shows the order of keys and the types of numbers."""
    found = {}
    for record in await stored(install, "journal"):
        space = Space(*record.key.shelf.scope.split("/"))
        wanted = [(DocPath.stored(record.data["path"]), record.data["rev"])]
        (revision,) = await read_revisions(View(install.backend.documents, space), wanted)
        found[space.env, *wanted[0]] = json.dumps(revision["values"])
    return found


async def as_in_format_1(install):
    """Its journal had one index."""
    for record in await stored(install, "journal"):
        put = Put(record.key, record.data, record, {"change": record.data["changeId"]})
        await install.backend.documents.commit([put])


async def blobs(install, folder=None):
    return {blob.name for blob in await install.backend.blobs.listing(folder or install.store, "", 1000)}


def files_holding(folder, text):
    return [file.name for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]
