"""A store's documents as they stood at an earlier moment, from the journal."""

from storewright.content.documents.paths import DocPath
from storewright.core.journal.reading import find_revision, time_of
from storewright.core.space import View
from storewright.jsontext import Json


class PastView(View):
    """A view whose `values` are those of `moment`, and whose `stored` are today's."""

    def __init__(self, view: View, moment: float) -> None:
        super().__init__(view.documents, view.space)
        self._moment = moment

    async def values(self, path: DocPath) -> Json | None:
        if document := await self.document(path):
            if (document.get("updated") or document["created"]) <= self._moment:
                return document["values"]
            too_new = document["rev"]
        elif deletion := await self.deletion(path):
            too_new = deletion["rev"] + 1
        else:
            return None
        values = None
        old_enough = 0
        while too_new - old_enough > 1:
            middle = (old_enough + too_new) // 2
            revision = await find_revision(self, path, middle)
            if revision and await time_of(self, revision) > self._moment:
                too_new = middle
            else:
                old_enough = middle
                if revision:
                    values = revision["values"]
        return values
