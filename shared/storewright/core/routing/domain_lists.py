"""What is stored of a store's domains: those that it wants, and which of them it is served at."""

import secrets
from dataclasses import dataclass, field

from storewright.core.hosts import Hosts, domain_key, domains_key
from storewright.jsontext import Json
from storewright.storage.records import Delete, DocumentStore, Key, Put, Record, Write, get


def proof_name(domain: str) -> str:
    """Where the TXT record goes."""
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
        data = {"domains": self.served, "wanted": self.wanted, "pending": pending}
        return Put(domains_key(self.store_id), data, self.record)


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
            data: Json = record.data if record else {"domains": []}
            wanted = self.hosts.outside(data.get("wanted") or data["domains"])
            self._lists[store_id] = DomainList(store_id, record, wanted, dict(data.get("pending", {})))
        return self._lists[store_id]

    async def holder_of(self, domain: str) -> Json | None:
        """The `storeId` that is served there, with its `proof` or `granted`. Old claims have neither."""
        claim = await get(self.documents, domain_key(domain))
        return claim.data if claim else None

    async def release(self, domain: str) -> None:
        """The domain stops being served, and leaves its store's list."""
        if claim := await get(self.documents, domain_key(domain)):
            holder = await self.list_of(claim.data["storeId"])
            holder.wanted = [each for each in holder.wanted if each != domain]
            self._writes[claim.key] = Delete(claim)

    async def serve(self, store_id: str, domain: str, grounds: Json) -> None:
        claim = await get(self.documents, domain_key(domain))
        if claim and claim.data["storeId"] != store_id:
            await self.release(domain)
        (await self.list_of(store_id)).pending.pop(domain, None)
        self._writes[domain_key(domain)] = Put(domain_key(domain), {"storeId": store_id} | grounds, claim)

    async def commit(self) -> None:
        await self.documents.commit([*(each.put() for each in self._lists.values()), *self._writes.values()])
