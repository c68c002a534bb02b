"""A job acts for whoever started it, and only while they could still do the same themselves."""

from dataclasses import replace

from storewright.api.rights import Caller, Maker
from storewright.core.access.makers import link_rights
from storewright.core.jobs.records import Job, Starter
from storewright.errors import ApiError
from storewright.storage.records import DocumentStore


def starter_then(job: Job) -> Caller:
    return _caller(job["by"])


def _caller(by: Starter) -> Caller:
    makers = tuple(Maker(*each) for each in by["makers"])
    return Caller(by["subject"], by["role"], frozenset(by["capabilities"]), by["storeId"], makers=makers)


async def starter_now(documents: DocumentStore, job: Job) -> Caller:
    """The starter, with those of their rights that they still have. Raises if they have none."""
    starter = await rights_now(documents, job["by"], job["storeId"], job["started"])
    if not starter.capabilities:
        raise ApiError("forbidden", f"Whoever started this {job['kind']} no longer has access to the store.")
    return starter


async def rights_now(documents: DocumentStore, by: Starter, store_id: str, since: float) -> Caller:
    """A token that has merely expired since takes nothing away. A revoked one takes everything."""
    then = _caller(by)
    rights = then.capabilities
    for maker in then.makers:
        held = await link_rights(documents, {"store": store_id, "by": maker, "at": since})
        if maker.subject == then.subject:
            rights &= held
        elif "members.manage" not in held:
            rights = frozenset()
    # A restored copy of a store has its releases, and another id.
    return replace(then, capabilities=rights, store_id=then.store_id and store_id)
