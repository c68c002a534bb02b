"""A store's documents as they stood at an earlier moment, from the journal."""

from storewright.content.documents.paths import DocPath
from storewright.core.journal import change_shelf, revision_key
from storewright.core.space import View
from storewright.jsontext import Json


class PastView(View):
    """A view whose `values` are those of `moment`, and whose `stored` are today's."""

    def __init__(self, view: View, moment: float) -> None:
        super().__init__(view.documents, view.space)
        self._moment = moment

    async def values(self, path: DocPath) -> Json | None:
        if record := await self.record(self.space.document(path)):
            if (record.data.get("updated") or record.data["created"]) <= self._moment:
                return await self.stored(path)
            too_new = record.data["rev"]
        elif grave := await self.record(self.space.grave(path)):
            too_new = grave.data["rev"] + 1
        else:
            return None
        values = None
        old_enough = 0
        while too_new - old_enough > 1:
            middle = (old_enough + too_new) // 2
            revision = await self.record(revision_key(self.space, path, middle))
            if revision and await self._time_of(revision.data) > self._moment:
                too_new = middle
            else:
                old_enough = middle
                values = revision.data["values"] if revision else values
        return values

    async def _time_of(self, revision: Json) -> float:
        """A revision with no time of its own has its change's. A store's creation is no listed change."""
        if "at" in revision:
            return float(revision["at"])
        change = await self.record(change_shelf(self.space.store_id).key(revision["changeId"]))
        return float(change.data["at"]) if change else 0
