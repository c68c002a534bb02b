"""A job acts for whoever started it, and only while they could still do the same themselves."""

from storewright.api.rights import Caller, Maker
from storewright.core.access.makers import link_rights
from storewright.core.jobs.records import Job
from storewright.errors import ApiError
from storewright.storage.records import DocumentStore


def starter_then(job: Job) -> Caller:
    by = job["by"]
    makers = tuple(Maker(*each) for each in by["makers"])
    return Caller(by["subject"], by["role"], frozenset(by["capabilities"]), by["storeId"], makers=makers)


async def starter_now(documents: DocumentStore, job: Job) -> Caller:
    """The starter, with those of their rights that they still have. Raises if they have none.

    A token that has merely expired since takes nothing away. One that has been revoked takes everything.
    """
    then = starter_then(job)
    rights = then.capabilities
    for maker in then.makers:
        held = await link_rights(documents, {"store": job["storeId"], "by": maker, "at": job["started"]})
        if maker.subject == then.subject:
            rights &= held
        elif "members.manage" not in held:
            rights = frozenset()
    if not rights:
        raise ApiError("forbidden", f"Whoever started this {job['kind']} no longer has access to the store.")
    return Caller(then.subject, then.role, rights, then.store_id, makers=then.makers)
