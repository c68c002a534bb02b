"""What is stored of a store's domains: those that it wants, and which of them it is served at."""

import secrets
from dataclasses import dataclass, field

from storewright.core.hosts import (
    DomainClaim,
    DomainsRecord,
    Hosts,
    domain_claim_in,
    domain_key,
    domains_in,
    domains_key,
)
from storewright.core.space import Space, View
from storewright.storage.records import Delete, DocumentStore, Key, Put, Record, Write, get


async def domains_of(view: View, hosts: Hosts) -> list[str]:
    """Gives the domains that are served, the canonical one first."""
    record = await view.record(domains_key(view.space.store_id))
    return hosts.outside(domains_in(record)["domains"]) if record else []


async def origins_of(view: View, hosts: Hosts) -> list[str]:
    """Gives every origin that leads to this store's live site."""
    domains = await domains_of(view, hosts)
    origins = [f"{scheme}://{domain}" for domain in domains for scheme in ("https", "http")]
    if live := hosts.origin_of(Space(view.space.store_id, "prod")):
        origins.append(live)
    return origins


def proof_name(domain: str) -> str:
    """Gives the DNS name at which the domain's TXT record goes."""
    return f"_storewright.{domain}"


@dataclass
class DomainList:
    store_id: str
    record: Record | None
    # The first that is served is canonical.
    wanted: list[str]
    # For each that is not served, the text that proves it. It is new with each claim, so a record
    # that was left in DNS proves nothing for a later one.
    pending: dict[str, str]

    @property
    def served(self) -> list[str]:
        return [domain for domain in self.wanted if domain not in self.pending]

    def ask_for_proof(self, domain: str) -> None:
        self.pending.setdefault(domain, f"storewright-verify={secrets.token_hex(16)}")

    def put(self) -> Put:
        pending = {domain: self.pending[domain] for domain in self.wanted if domain in self.pending}
        data: DomainsRecord = {"domains": self.served, "wanted": self.wanted, "pending": pending}
        return Put(domains_key(self.store_id), dict(data), self.record)


@dataclass
class DomainChange:
    """Keeps the stores' lists and the records that name each served domain's store in step."""

    documents: DocumentStore
    hosts: Hosts
    _lists: dict[str, DomainList] = field(default_factory=dict)
    _writes: dict[Key, Write] = field(default_factory=dict)

    async def list_of(self, store_id: str) -> DomainList:
        if store_id not in self._lists:
            record = await get(self.documents, domains_key(store_id))
            data: DomainsRecord = domains_in(record) if record else {"domains": []}
            wanted = self.hosts.outside(data.get("wanted") or data["domains"])
            self._lists[store_id] = DomainList(store_id, record, wanted, dict(data.get("pending", {})))
        return self._lists[store_id]

    async def holder_of(self, domain: str) -> DomainClaim | None:
        claim = await get(self.documents, domain_key(domain))
        return domain_claim_in(claim) if claim else None

    async def release(self, domain: str) -> None:
        """Stops serving the domain, and takes it off its store's list."""
        if claim := await get(self.documents, domain_key(domain)):
            holder = await self.list_of(domain_claim_in(claim)["storeId"])
            holder.wanted = [each for each in holder.wanted if each != domain]
            self._writes[claim.key] = Delete(claim)

    async def serve(self, domain: str, claim: DomainClaim) -> None:
        """Serves the claim's store at the domain, which any other store loses."""
        key = domain_key(domain)
        old = await get(self.documents, key)
        if old and domain_claim_in(old)["storeId"] != claim["storeId"]:
            await self.release(domain)
        own = await self.list_of(claim["storeId"])
        own.pending.pop(domain, None)
        self._writes[key] = Put(key, dict(claim), old)

    async def commit(self) -> None:
        writes: list[Write] = [each.put() for each in self._lists.values()]
        writes.extend(self._writes.values())
        await self.documents.commit(writes)
