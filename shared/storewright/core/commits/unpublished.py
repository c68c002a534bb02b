"""The marks on demo's unpublished documents. Each holds the base against which a publish merges."""

from storewright.content.documents.paths import DocPath
from storewright.core.commits.gists import gist_in
from storewright.core.gist_fields import gist_fields
from storewright.core.space import View
from storewright.core.stored import UnpublishedMark, mark_in
from storewright.jsontext import Json, same
from storewright.storage.records import Delete, Put, Write


async def published_base(demo: View, path: DocPath) -> Json | None:
    """The values that this demo document had when it was last published."""
    mark, _ = await demo.fetch([demo.space.unpublished(path), demo.space.document(path)])
    return mark_in(mark)["base"] if mark else await demo.stored(path)


async def mark_writes(demo: View, path: DocPath, base: Json | None, current: Json | None) -> list[Write]:
    """The writes that keep a document marked as unpublished exactly while it differs from its base.

    An unchanged mark is still rewritten: that makes a publish which read the older values try again.
    """
    key = demo.space.unpublished(path)
    mark = await demo.record(key)
    if not same(base, current):
        gist = await gist_in(demo, path, base, current)
        return [Put(key, dict(UnpublishedMark(base=base)), mark, gist_fields(gist.text))]
    return [Delete(mark)] if mark else []
