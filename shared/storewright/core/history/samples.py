"""A change's header with its first few revisions: all that History reads of a change, whatever its size."""

from dataclasses import replace
from typing import Self

from storewright.content.documents.paths import DocPath
from storewright.core.journal.records import ChangeHeader, RevisionFacts, header_in, revision_in, revisions_of
from storewright.core.space import Space, View
from storewright.frozen import frozen
from storewright.storage.records import Record

_SAMPLED = 12


@frozen
class Sample:
    id: str
    header: ChangeHeader
    # Of the change's environment. It has these revisions already.
    view: View
    # In the order of their paths.
    revisions: dict[DocPath, list[RevisionFacts]]
    is_complete: bool

    @classmethod
    async def of(cls, store: View, record: Record) -> Self:
        header = header_in(record)
        view = View(store.documents, Space(store.space.store_id, header["env"]))
        query = replace(revisions_of(view.space, record.key.id), limit=_SAMPLED + 1)
        found = await view.documents.query(query)
        revisions: dict[DocPath, list[RevisionFacts]] = {}
        for each in found:
            view.remember(each)
            revisions.setdefault(DocPath.stored(each.data["path"]), []).append(revision_in(each))
        return cls(record.key.id, header, view, revisions, len(found) <= _SAMPLED)

    def numbers(self, path: DocPath) -> list[int]:
        return [revision["rev"] for revision in self.revisions[path]]

    @property
    def is_publish(self) -> bool:
        return any(own[0]["published"] for own in self.revisions.values())
