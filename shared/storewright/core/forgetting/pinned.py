"""Purges what releases and clients' links keep of a document."""

from collections.abc import Collection
from functools import partial

from storewright.core.past.pins import purge_pins
from storewright.core.publishing.client_links import link_key
from storewright.core.publishing.releases.records import release_in, release_key, release_put
from storewright.storage.records import DocumentStore, Put, retrying

# Their summaries may have its title.
_SUMMARY = "Changes of which some have been purged."


async def purge_pinned(documents: DocumentStore, store_id: str, paths: Collection[str]) -> None:
    async def reword(owner_id: str) -> None:
        release, link = await documents.get_many(
            [release_key(store_id, owner_id), link_key(store_id, owner_id)]
        )
        if release:
            await documents.commit(
                [release_put(store_id, {**release_in(release), "summary": _SUMMARY}, release)]
            )
        if link:
            data = link.data | {"summary": _SUMMARY}
            await documents.commit([Put(link.key, data, link, expires=link.data["expires"])])

    for owner_id in await purge_pins(documents, store_id, paths):
        await retrying(partial(reword, owner_id))
