"""The live site as a job would leave it, to render and to check. Nothing is saved."""

from dataclasses import replace
from typing import Any

from storewright.api.contracts.history import Conflict
from storewright.core.catalogue.copy import Copy
from storewright.core.catalogue.edition import EditionStore
from storewright.core.catalogue.handle import Catalogue
from storewright.core.commits.commit import site_writes
from storewright.core.commits.draft import Draft
from storewright.core.jobs.batches import in_batches, require_small, stage_batch
from storewright.core.jobs.tally import empty_tally
from storewright.core.jobs.work import Family, Plan, Work
from storewright.core.space import View
from storewright.ids import digest


async def proposed_edition(work: Work[Any, Any], plan: Plan) -> View:
    """What conflicts, or is refused, is left as it is live. The instance keeps the last few that it made."""
    call = work.call
    change = replace(work.change, gate=None)

    async def propose(copy: Copy) -> None:
        async def save(families: list[Family], is_divisible: bool) -> None:
            so_far = EditionStore(call.documents, Catalogue(copy.space, copy.point, copy.file))
            draft = Draft(so_far, change, call.catalogues)
            await stage_batch(work, draft, plan, families, empty_tally(), listed=())
            if is_divisible:
                require_small(draft)
            await copy.write(await site_writes(draft))

        async def refuse(conflicts: list[Conflict], family: Family) -> None:
            """The job would go on without them."""

        await in_batches(plan.families(), save, refuse)

    planned = [(str(path), item) for path, item in plan.documents.items()]
    name = digest(work.kind, planned, plan.facts, getattr(work.body, "force", False))
    return await call.catalogues.proposed(change.space, name, propose)
