"""A stamp for each topic: a digest of a few records, which differs whenever the topic has changed."""

from collections.abc import Awaitable, Callable

from storewright.api.contracts.live import Topic
from storewright.core.access.records import INVITES, TOKENS
from storewright.core.calls import Call
from storewright.core.editions.head import Point
from storewright.core.form_entries import customer_shelf
from storewright.core.hosts import domains_key
from storewright.core.jobs.records import Job
from storewright.core.publishing.releases.records import releases_of
from storewright.core.space import Space
from storewright.frozen import frozen
from storewright.ids import digest
from storewright.storage.chats import SESSIONS, owner_prefix
from storewright.storage.records import Query, Shelf, get


@frozen
class Watched:
    """What a poll has read already."""

    call: Call
    space: Space
    edition: Point
    jobs: list[Job]


async def stamp_of(topic: Topic, watched: Watched) -> str:
    return digest(topic, await _STATES[topic](watched))[:12]


async def _published(watched: Watched) -> object:
    return watched.edition["token"]


async def _jobs(watched: Watched) -> object:
    return [(job["nonce"], job["done"], job["total"]) for job in watched.jobs]


async def _releases(watched: Watched) -> object:
    return await releases_of(watched.call.documents, watched.space.store_id)


async def _chats(watched: Watched) -> object:
    """The caller's own. A message, or the answer to a card, starts a turn and makes its chat the newest."""
    documents = watched.call.documents
    space = watched.space
    prefix = owner_prefix(space.store_id, space.env, watched.call.caller.subject)
    own = Query(SESSIONS, "listed", descending=True, limit=1).starting_with(prefix)
    running = Query(SESSIONS, "lease").starting_with(f"{space.store_id}/")
    newest = [
        (record.key.id, record.data["title"], record.data["turn"]["number"], record.data["turn"]["ending"])
        for record in await documents.query(own)
    ]
    return newest, await documents.count(own), await documents.count(running)


async def _customers(watched: Watched, kind: str, order: str) -> object:
    if not watched.call.caller.can("settings.write"):
        return None
    documents = watched.call.documents
    shelves = [customer_shelf(space, kind) for space in Space.both(watched.space.store_id)]
    latest = [await documents.query(Query(shelf, order, descending=True, limit=1)) for shelf in shelves]
    return [(record.key.id, record.data) for records in latest for record in records]


async def _orders(watched: Watched) -> object:
    return await _customers(watched, "orders", "changed")


async def _forms(watched: Watched) -> object:
    latest = await _customers(watched, "forms", "at")
    if not latest:
        return latest
    # Deleting an older entry shows in the count alone.
    shelves = [customer_shelf(space, "forms") for space in Space.both(watched.space.store_id)]
    return latest, [await watched.call.documents.count(Query(shelf, "at")) for shelf in shelves]


async def _settings(watched: Watched) -> object:
    """Those that are not documents. A stamp is made of records' versions, and never of a secret."""
    call = watched.call
    store_id = watched.space.store_id
    queries = [
        Query(Shelf("members", store_id)),
        *(Query(shelf, "listed").starting_with(f"{store_id}/") for shelf in (TOKENS, INVITES)),
        *(Query(space.shelf("serviceSecrets")) for space in Space.both(store_id)),
    ]
    records = [record for query in queries for record in await call.documents.query(query)]
    for key in (
        Shelf("keyrings", store_id).key(digest(call.caller.subject)),
        domains_key(store_id),
    ):
        if record := await get(call.documents, key):
            records.append(record)
    return [str(record.version) for record in records]


_STATES: dict[Topic, Callable[[Watched], Awaitable[object]]] = {
    "published": _published,
    "jobs": _jobs,
    "releases": _releases,
    "chats": _chats,
    "orders": _orders,
    "forms": _forms,
    "settings": _settings,
}
