"""What a change set did, and a document's versions."""

from itertools import pairwise

from storewright.api.contracts import history as routes
from storewright.api.contracts.history import (
    ChangedDocument,
    ChangeDetails,
    DocumentAction,
    DocumentVersion,
    ListVersionsBody,
    ReadChangeBody,
    VersionPage,
)
from storewright.api.cursors import Cursors
from storewright.content.documents.keys import list_index
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.core.calls import Call, implements
from storewright.core.commits.diffs import action_of, changed_document, top_keys
from storewright.core.comparison.past_change import PastChange, spans_after
from storewright.core.comparison.reader import overview
from storewright.core.history.listing import Rows, facts_of
from storewright.core.journal.reading import find_change, read_revisions
from storewright.core.journal.records import Revision, change_shelf, header_in
from storewright.core.space import missing_document
from storewright.jsontext import size_of
from storewright.storage.records import Record

_VERSIONS_SHOWN = 20


@implements(routes.READ_CHANGE)
async def read_change(call: Call, body: ReadChangeBody) -> ChangeDetails:
    header = await find_change(call.documents, body.store_id, body.change_id)
    cursors = Cursors(body.change_id)
    last = cursors.place(body.cursor, 1)[0] if body.cursor else ""
    view = call.view(body, header_in(header)["env"])
    documents: list[ChangedDocument] = []
    review = await overview(await PastChange.of(call, body.store_id, body.change_id))
    rows = await Rows.of(call, body)
    details = ChangeDetails(
        summary=review["summary"],
        review=[] if body.cursor else review["lines"],
        changes=[{**await rows.row(header), "documents": documents}],
    )
    size = size_of(details)
    async for path, spans in spans_after(view, body.change_id, last):
        document = changed_document(path, [(span.before, span.after) for span in spans], with_diff=True)
        if spans[-1].is_purged:
            document["action"] = "purged"
        size += size_of(document)
        if documents and size > MAX_READ_BYTES:
            details["cursor"] = cursors.at(documents[-1]["path"])
            break
        documents.append(document)
    return details


@implements(routes.LIST_VERSIONS)
async def list_versions(call: Call, body: ListVersionsBody) -> VersionPage:
    """One document's revisions, newest first, each with its change and the keys that it touched."""
    view = call.view(body)
    path = await view.path(body.path)
    if not await view.has_had(path):
        raise missing_document(path)
    cursors = Cursors("versions", str(path))
    below = list_index(cursors.place(body.cursor, 1)[0]) if body.cursor else None
    latest = await view.latest_rev(path)
    newest = min(below or latest, latest)
    oldest = max(1, newest - _VERSIONS_SHOWN + 1)
    revisions = await read_revisions(view, [(path, rev) for rev in range(newest, oldest - 2, -1)])
    pairs = [(new, old) for new, old in pairwise(revisions) if new]
    headers = await view.fetch(change_shelf(body.store_id).key(new["changeId"]) for new, _ in pairs)
    versions = [_version(new, old, header) for (new, old), header in zip(pairs, headers, strict=True)]
    page = VersionPage(path=str(path), versions=versions)
    if oldest > 1:
        page["cursor"] = cursors.at(str(oldest - 1))
    return page


def _version(revision: Revision, previous: Revision | None, header: Record | None) -> DocumentVersion:
    before = previous["values"] if previous else None
    after = revision["values"]
    action: DocumentAction = "purged" if "purged" in revision else action_of(before, after)
    version = DocumentVersion(version=revision["rev"], action=action, keys=top_keys(before, after))
    return {**version, **facts_of(header)} if header else version
