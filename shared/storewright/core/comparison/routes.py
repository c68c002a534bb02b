"""The routes of reviews."""

from storewright.api.contracts import comparison as routes
from storewright.api.contracts.comparison import (
    AffectedPages,
    DifferencesBody,
    EntryBody,
    EntryDifferences,
    GroupBody,
    LinesPage,
    Review,
    ReviewBody,
)
from storewright.core.calls import Call, implements
from storewright.core.choosing.reviews import PinnedReview
from storewright.core.commits.kept_writes import SCRIPT
from storewright.core.comparison.affected import affected_pages
from storewright.core.comparison.going_back import GOING_BACK, GoingBack
from storewright.core.comparison.past_change import PastChange
from storewright.core.comparison.pinned import Pinned
from storewright.core.comparison.reader import (
    entry_differences,
    entry_documents,
    group_entries,
    overview,
)
from storewright.core.comparison.scripted import Scripted
from storewright.core.comparison.source import Source
from storewright.core.comparison.staged import Staged
from storewright.core.comparison.unpublished import Unpublished
from storewright.core.space import Space
from storewright.errors import ApiError


async def source_of(call: Call, body: ReviewBody) -> Source:
    subjects = (body.change_id, body.rehearsal_id, body.review_id, body.release_id, body.paths)
    if sum(given is not None for given in subjects) > 1:
        raise ApiError(
            "invalid", 'Give only one of "changeId", "rehearsalId", "reviewId", "releaseId" and "paths".'
        )
    if body.release_id:
        return await Pinned.of(call, body.store_id, body.release_id)
    if body.review_id and body.review_id.startswith(GOING_BACK):
        return await GoingBack.reviewed(call, body.store_id, body.review_id)
    if body.review_id and body.review_id.startswith(SCRIPT):
        return await Scripted.reviewed(call, body.store_id, body.review_id)
    if body.review_id:
        return await Unpublished.reviewed(await PinnedReview.find(call, body.store_id, body.review_id))
    if body.change_id:
        return await PastChange.of(call, body.store_id, body.change_id)
    if body.rehearsal_id:
        return await Staged.rehearsed(call, Space(body.store_id, body.env), body.rehearsal_id)
    return await Unpublished.of(call, body.store_id, body.paths)


@implements(routes.REVIEW)
async def review(call: Call, body: ReviewBody) -> Review:
    return await overview(await source_of(call, body), body.cursor)


@implements(routes.REVIEW_GROUP)
async def review_group(call: Call, body: GroupBody) -> LinesPage:
    return await group_entries(await source_of(call, body), body.group, body.cursor)


@implements(routes.REVIEW_ENTRY)
async def review_entry(call: Call, body: DifferencesBody) -> EntryDifferences:
    return await entry_differences(await source_of(call, body), body.path, body.cursor, whole=body.whole)


@implements(routes.REVIEW_PAGES)
async def review_pages(call: Call, body: EntryBody) -> AffectedPages:
    source = await source_of(call, body)
    documents = await entry_documents(source, body.path)
    return await affected_pages(source, documents[0].path, body.cursor)
