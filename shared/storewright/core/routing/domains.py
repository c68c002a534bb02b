"""A store's own domains. One shows the store's prod once DNS proves it, or the operator grants it."""

import asyncio
import re

from storewright.api.contracts import routing
from storewright.api.contracts.route import StoreBody
from storewright.api.contracts.routing import (
    PendingDomain,
    RevokedDomain,
    RevokeDomainBody,
    StoreDomains,
    WriteDomainsBody,
)
from storewright.core.calls import Call, implements
from storewright.core.hosts import DomainClaim, Hosts
from storewright.core.routing.domain_lists import DomainChange, DomainList, proof_name
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.storage.guarded import guarding
from storewright.storage.records import DocumentStore

_DOMAIN = re.compile(r"(?=.{4,253}\Z)(?:(?!-)[a-z0-9-]{1,63}(?<!-)\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]")


@implements(routing.READ_DOMAINS)
async def read(call: Call, body: StoreBody) -> StoreDomains:
    await call.view(body, "prod").root()
    own = await DomainChange(call.documents, call.hosts).list_of(body.store_id)
    return _described(own, call.hosts, problems={})


@implements(routing.WRITE_DOMAINS)
async def write(call: Call, body: WriteDomainsBody) -> StoreDomains:
    await call.view(body, "prod").root()
    wanted = list(dict.fromkeys(_claimable(text, call.hosts) for text in body.domains))
    if body.grant is None:
        granted = wanted if call.caller.store_id is None else []
    else:
        granted = [_spelled(text) for text in body.grant]
    if granted:
        call.caller.require_operator()
    if strays := [domain for domain in granted if domain not in wanted]:
        raise ApiError("invalid", f'To grant {strays[0]}, list it in "domains" too.')

    async def attempt(documents: DocumentStore) -> StoreDomains:
        change = DomainChange(documents, call.hosts)
        own = await change.list_of(body.store_id)
        served = own.served
        problems: dict[str, str] = {}
        for domain in served:
            if domain not in wanted:
                await change.release(domain)
        own.wanted = wanted
        for domain in wanted:
            holder = await change.holder_of(domain)
            is_taken = holder is not None and holder["storeId"] != body.store_id
            if domain in granted and is_taken:
                raise ApiError(
                    "conflict",
                    f"{domain} belongs to another store. Take it back first: storewright store domains "
                    f"--take-back {domain}",
                )
            if domain in granted:
                await change.serve(domain, {"storeId": body.store_id, "granted": True})
            elif domain not in served:
                own.ask_for_proof(domain)
                if is_taken:
                    problems[domain] = f"{domain} belongs to another store for now."
        await change.commit()
        return _described(own, call.hosts, problems)

    return await guarding(call.documents, attempt)


@implements(routing.VERIFY_DOMAINS)
async def verify(call: Call, body: StoreBody) -> StoreDomains:
    await call.view(body, "prod").root()
    pending = (await DomainChange(call.documents, call.hosts).list_of(body.store_id)).pending
    found: dict[str, list[str]] = {}
    problems: dict[str, str] = {}

    async def look_up(domain: str) -> None:
        try:
            found[domain] = await call.hosts.domain_checks().txt(proof_name(_claimable(domain, call.hosts)))
        except ApiError as error:
            problems[domain] = error.message

    await asyncio.gather(*map(look_up, pending))

    async def attempt(documents: DocumentStore) -> StoreDomains:
        change = DomainChange(documents, call.hosts)
        own = await change.list_of(body.store_id)
        for domain, texts in found.items():
            if (proof := own.pending.get(domain)) is None:
                continue
            if obstacle := _obstacle(domain, proof, texts, await change.holder_of(domain)):
                problems[domain] = obstacle
            else:
                await change.serve(domain, {"storeId": body.store_id, "proof": proof})
        await change.commit()
        return _described(own, call.hosts, problems)

    return await guarding(call.documents, attempt)


@implements(routing.REVOKE_DOMAIN)
async def revoke(call: Call, body: RevokeDomainBody) -> RevokedDomain:
    domain = _spelled(body.domain)

    async def attempt(documents: DocumentStore) -> RevokedDomain:
        change = DomainChange(documents, call.hosts)
        holder = await change.holder_of(domain)
        if holder is None or body.store_id not in (None, holder["storeId"]):
            raise ApiError("not_found", f"{domain} is not served for {body.store_id or 'any store'}.")
        await change.release(domain)
        await change.commit()
        return {"revoked": domain, "storeId": holder["storeId"]}

    return await guarding(call.documents, attempt)


def _obstacle(domain: str, proof: str, texts: list[str], holder: DomainClaim | None) -> str | None:
    """Says why the domain cannot be served. A proof takes it from a store that cannot show as much."""
    if proof not in texts:
        return f"The record at {proof_name(domain)} was not found. A new one can take some hours to spread."
    if holder and holder.get("granted"):
        return f"The operator granted {domain} to another store. Ask them to take it back."
    if holder and holder.get("proof") in texts:
        return f"Another store's record is at {proof_name(domain)} too. Remove it from DNS."
    return None


def _described(own: DomainList, hosts: Hosts, problems: dict[str, str]) -> StoreDomains:
    answer: StoreDomains = {
        "domains": own.served,
        "url": hosts.origin_of(Space(own.store_id, "prod"), own.served),
    }
    if waiting := [domain for domain in own.wanted if domain in own.pending]:
        answer["wanted"] = own.wanted
        answer["pending"] = [
            _pending(domain, own.pending[domain], problems.get(domain)) for domain in waiting
        ]
        answer["warning"] = (
            f"Not served yet: {', '.join(waiting)}. "
            "Add the TXT record of each to its DNS and then verify it, or ask the operator to grant it."
        )
    return answer


def _pending(domain: str, proof: str, problem: str | None) -> PendingDomain:
    pending: PendingDomain = {
        "domain": domain,
        "record": {"type": "TXT", "name": proof_name(domain), "value": proof},
    }
    if problem is not None:
        pending["problem"] = problem
    return pending


def _spelled(text: str) -> str:
    domain = text.strip().lower().removeprefix("https://").removeprefix("http://").rstrip("/").rstrip(".")
    if not _DOMAIN.fullmatch(domain):
        raise ApiError(
            "invalid",
            f'"{text[:100]}" is not a domain. Give a name such as "shop.example.com", with no port, path or '
            "wildcard, and an international name in its xn-- form.",
        )
    return domain


def _claimable(text: str, hosts: Hosts) -> str:
    domain = _spelled(text)
    if hosts.is_in_site_domain(domain) or domain in hosts.domain_checks().function_hosts:
        raise ApiError("invalid", f"{domain} is one of this install's own addresses.")
    return domain
