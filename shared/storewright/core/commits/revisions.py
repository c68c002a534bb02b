"""A draft's revisions. The first of each span carries the gist of the whole span."""

from collections.abc import Container
from functools import partial

from storewright.content.documents.paths import DocPath
from storewright.core.commits.draft import Draft
from storewright.core.commits.gists import gist_in
from storewright.core.journal.reading import find_header, read_revisions
from storewright.core.journal.records import revision_in, revision_key, revision_put
from storewright.storage.records import Write


async def revision_writes(draft: Draft, outlasted: Container[DocPath]) -> list[Write]:
    """`outlasted` are the deleted documents whose entries remain."""
    firsts = await _open_spans(draft)
    await draft.fetch(revision_key(draft.space, path, first) for path, first in firsts.items())
    found = await read_revisions(draft, [(path, first - 1) for path, first in firsts.items()])
    origins = dict(zip(firsts, found, strict=True))
    writes: list[Write] = []
    for path, values in draft.changed.items():
        rev = await draft.rev(path)
        revision = partial(draft.change.revision, path, rev, values, entry_remains=path in outlasted)
        first = await draft.record(revision_key(draft.space, path, firsts[path])) if path in firsts else None
        if first is None:
            gist = await gist_in(draft, path, await draft.stored(path), values)
            writes.append(revision(gist=gist.text))
            continue
        origin = origins[path]
        gist = await gist_in(draft, path, origin["values"] if origin else None, values)
        writes.append(revision(first=firsts[path]))
        if first.data.get("gist") != gist.text:
            writes.append(revision_put(first.key, first.data | {"gist": gist.text}, first))
    return writes


async def _open_spans(draft: Draft) -> dict[DocPath, int]:
    """The staged documents that this change was the last to write, each with its span's first revision."""
    header = await find_header(draft, draft.change.id)
    if header is None:
        return {}
    recent: list[tuple[DocPath, int]] = []
    for path in draft.changed:
        document = await draft.document(path)
        # A change's header is made just after its first documents.
        may_be_ours = document is None or document.get("updated", 0) > header["at"] - 60
        if may_be_ours and (rev := await draft.latest_rev(path)):
            recent.append((path, rev))
    records = await draft.fetch(revision_key(draft.space, path, rev) for path, rev in recent)
    return {
        path: revision_in(record).get("first", rev)
        for (path, rev), record in zip(recent, records, strict=True)
        if record and revision_in(record)["changeId"] == draft.change.id
    }
