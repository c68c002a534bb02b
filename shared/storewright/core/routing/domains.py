"""A store's own domains. One shows the store's prod once DNS proves it, or the operator grants it."""

import asyncio
import re

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.api.shapes import Shape
from storewright.core.calls import Call, Route, Routes
from storewright.core.hosts import Hosts, domains_key
from storewright.core.routing.domain_lists import DomainChange, DomainList, proof_name
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.guarded import guarding
from storewright.storage.records import DocumentStore

MAX_DOMAINS = 20
_DOMAIN = re.compile(r"(?=.{4,253}\Z)(?:(?!-)[a-z0-9-]{1,63}(?<!-)\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]")


class DomainsBody(StoreBody):
    domains: list[str] = Field(max_length=MAX_DOMAINS)
    grant: list[str] | None = Field(
        default=None,
        max_length=MAX_DOMAINS,
        description="For the operator: those of `domains` to serve with no proof. Default: all of them.",
    )


class RevokeBody(Shape):
    domain: str = Field(max_length=300)
    store_id: str | None = Field(default=None, description="Take it back only from this store.")


async def domains_of(view: View, hosts: Hosts) -> list[str]:
    """The domains that are served, the canonical one first."""
    record = await view.record(domains_key(view.space.store_id))
    return hosts.outside(record.data["domains"]) if record else []


async def origins_of(view: View, hosts: Hosts) -> list[str]:
    """Every origin that leads to this store's live site."""
    live = hosts.origin_of(Space(view.space.store_id, "prod"))
    own = [f"{scheme}://{domain}" for domain in await domains_of(view, hosts) for scheme in ("https", "http")]
    return [*own, *([live] if live else [])]


async def read(call: Call, body: StoreBody) -> Json:
    """The `domains` that are served, and any that are `pending`, each with the DNS record that proves it."""
    await call.view(body, "prod").root()
    return _described(await DomainChange(call.documents, call.hosts).list_of(body.store_id), call.hosts)


async def write(call: Call, body: DomainsBody) -> Json:
    """Set all the domains that a store wants. A new one is pending, unless the operator grants it."""
    call.caller.require("publish", "Changing the live site's domains")
    await call.view(body, "prod").root()
    wanted = list(dict.fromkeys(_claimable(text, call.hosts) for text in body.domains))
    if body.grant is None:
        granted = wanted if call.caller.store_id is None else []
    elif granted := list(map(_spelled, body.grant)):
        call.caller.require_operator()
    if strays := [domain for domain in granted if domain not in wanted]:
        raise ApiError("invalid", f'To grant {strays[0]}, list it in "domains" too.')

    async def attempt(documents: DocumentStore) -> Json:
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
                await change.serve(body.store_id, domain, {"granted": True})
            elif domain not in served:
                own.ask_for_proof(domain)
                problems |= {domain: f"{domain} belongs to another store for now."} if is_taken else {}
        await change.commit()
        return _described(own, call.hosts, problems)

    return await guarding(call.documents, attempt)


async def verify(call: Call, body: StoreBody) -> Json:
    """Look for each pending domain's DNS record, and serve those that have it."""
    call.caller.require("publish", "Changing the live site's domains")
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

    async def attempt(documents: DocumentStore) -> Json:
        change = DomainChange(documents, call.hosts)
        own = await change.list_of(body.store_id)
        for domain, texts in found.items():
            if (proof := own.pending.get(domain)) is None:
                continue
            if obstacle := _obstacle(domain, proof, texts, await change.holder_of(domain)):
                problems[domain] = obstacle
            else:
                await change.serve(body.store_id, domain, {"proof": proof})
        await change.commit()
        return _described(own, call.hosts, problems)

    return await guarding(call.documents, attempt)


async def revoke(call: Call, body: RevokeBody) -> Json:
    """For the operator: take a domain back from the store that is served there."""
    call.caller.require_operator()
    domain = _spelled(body.domain)

    async def attempt(documents: DocumentStore) -> Json:
        change = DomainChange(documents, call.hosts)
        holder = await change.holder_of(domain)
        if holder is None or body.store_id not in (None, holder["storeId"]):
            raise ApiError("not_found", f"{domain} is not served for {body.store_id or 'any store'}.")
        await change.release(domain)
        await change.commit()
        return {"revoked": domain, "storeId": holder["storeId"]}

    return await guarding(call.documents, attempt)


def _obstacle(domain: str, proof: str, texts: list[str], holder: Json | None) -> str | None:
    """A proof takes a domain from a store that cannot show as much itself."""
    if proof not in texts:
        return f"The record at {proof_name(domain)} was not found. A new one can take some hours to spread."
    if holder and holder.get("granted"):
        return f"The operator granted {domain} to another store. Ask them to take it back."
    if holder and holder.get("proof") in texts:
        return f"Another store's record is at {proof_name(domain)} too. Remove it from DNS."
    return None


def _described(own: DomainList, hosts: Hosts, problems: dict[str, str] | None = None) -> Json:
    answer: Json = {"domains": own.served, "url": hosts.origin_of(Space(own.store_id, "prod"), own.served)}
    pending = [
        {
            "domain": domain,
            "record": {"type": "TXT", "name": proof_name(domain), "value": own.pending[domain]},
        }
        | ({"problem": problems[domain]} if problems and domain in problems else {})
        for domain in own.wanted
        if domain in own.pending
    ]
    if not pending:
        return answer
    warning = (
        f"Not served yet: {', '.join(domain for domain in own.wanted if domain in own.pending)}. "
        "Add the TXT record of each to its DNS and then verify it, or ask the operator to grant it."
    )
    return answer | {"wanted": own.wanted, "pending": pending, "warning": warning}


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


ROUTES: Routes = {
    "/project/domains/read": Route(StoreBody, "store.read", read),
    "/project/domains/write": Route(DomainsBody, "settings.write", write),
    "/project/domains/verify": Route(StoreBody, "settings.write", verify),
    "/project/domains/revoke": Route(RevokeBody, "settings.write", revoke),
}
