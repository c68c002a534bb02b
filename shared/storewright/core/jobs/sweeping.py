"""Work that makes a like edit in many documents, and leaves out those that refuse it."""

from abc import abstractmethod

from storewright.api.contracts.listings import ChangedMany
from storewright.content.documents.paths import DocPath
from storewright.core.commits.draft import Draft
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import B, Family, Plan, Staged, Work
from storewright.errors import ApiError


class Sweep(Work[B, ChangedMany]):
    """Each edit is made to the document as it is by then, so what others wrote meanwhile stays."""

    @abstractmethod
    async def stage_document(self, draft: Draft, plan: Plan, path: DocPath) -> None: ...

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        try:
            for family in families:
                for path in family:
                    if await draft.stored(path) is not None:
                        await self.stage_document(draft, plan, path)
        except ApiError as error:
            if error.code not in ("invalid", "forbidden"):
                raise
            # A job halves a batch that conflicts, until it has the one family to report.
            raise ApiError("conflict", error.message) from None
        return Staged()

    def answer(self, tally: Tally) -> ChangedMany:
        answer = ChangedMany(
            total=tally["changed"], conflicts=tally["conflicts"], conflicting=tally["conflicting"]
        )
        if tally["changed"]:
            answer["changeId"] = self.change.id
        return answer
