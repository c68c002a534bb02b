"""The two reads with which every visit begins: the site's domains, and the head that names its edition."""

from contextlib import suppress

from storewright.core.editions.head import Head, head_in, head_key, read_head
from storewright.core.hosts import Hosts, domains_in, domains_key
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.storage.records import DocumentStore

_MAX_REMEMBERED = 10_000


@frozen
class Arrival:
    space: Space
    head: Head
    # The store's own, the canonical one first.
    domains: list[str]


class Arrivals:
    def __init__(self, documents: DocumentStore, hosts: Hosts) -> None:
        self._documents = documents
        self._hosts = hosts
        # Where each store's own domain led last. The store's list, which is read anyway, confirms it.
        self._last_led_to: dict[str, Space] = {}

    async def at_host(self, host: str) -> Arrival:
        if space := self._last_led_to.pop(host, None):
            # The store may have been deleted since, and its domain given to another.
            with suppress(ApiError):
                if host in (arrival := await self.at(space)).domains:
                    return self._remembered(host, arrival)
        return self._remembered(host, await self.at(await self._hosts.space_at(self._documents, host)))

    async def at(self, space: Space) -> Arrival:
        head, own = await self._documents.get_many([head_key(space), domains_key(space.store_id)])
        domains = self._hosts.outside(domains_in(own)["domains"]) if own else []
        return Arrival(space, head_in(head or await read_head(self._documents, space)), domains)

    def _remembered(self, host: str, arrival: Arrival) -> Arrival:
        if host in arrival.domains:
            self._last_led_to[host] = arrival.space
            if len(self._last_led_to) > _MAX_REMEMBERED:
                del self._last_led_to[next(iter(self._last_led_to))]
        return arrival
