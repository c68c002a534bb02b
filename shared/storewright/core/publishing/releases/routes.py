"""Lists, previews and cancels releases."""

from storewright.api.contracts import releases as routes
from storewright.api.contracts.previews import PageLink
from storewright.api.contracts.releases import (
    CancelledRelease,
    CancelReleaseBody,
    ListReleasesBody,
    ReleaseBody,
    ReleasePage,
    Schedule,
    ShownRelease,
    TimesBody,
)
from storewright.api.cursors import Cursors
from storewright.api.gate import Reason
from storewright.clock import iso_time
from storewright.core.access.makers import link_claims
from storewright.core.calls import Call, implements
from storewright.core.commits.approval import refusal
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.hosts import PREVIEW_SECONDS
from storewright.core.publishing.link_keys import link_url
from storewright.core.publishing.releases.records import (
    Release,
    find_release,
    next_time,
    release_in,
    release_put,
    releases_of,
)
from storewright.core.publishing.releases.showing import shown
from storewright.core.publishing.releases.times import schedule_of, times_of
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.storage.records import retrying

_A_PAGE = 50
# After every time, so that ended releases come last, and the newest of them first.
_NEVER = 1e11


@implements(routes.LIST_RELEASES)
async def list_releases(call: Call, body: ListReleasesBody) -> ReleasePage:
    demo = call.view(body, "demo")
    await demo.root()
    cursors = Cursors("releases", body.ended)
    (last,) = cursors.place(body.cursor, 1) if body.cursor else ("",)
    releases = {
        _rank(each): each for each in await releases_of(call.documents, body.store_id, ended=body.ended)
    }
    ranks = sorted(rank for rank in releases if rank > last)
    zone = await demo.time_zone()
    page = ReleasePage(releases=[shown(releases[rank], zone) for rank in ranks[:_A_PAGE]])
    if ranks[_A_PAGE:]:
        page["cursor"] = cursors.at(ranks[_A_PAGE - 1])
    return page


def _rank(release: Release) -> str:
    place = 0 if release.get("needsAttention") else next_time(release) or _NEVER - release["at"]
    return f"{iso_time(place, exact=True)} {release['id']}"


@implements(routes.READ_TIMES)
async def read_times(call: Call, body: TimesBody) -> Schedule:
    zone = await call.view(body, "demo").time_zone()
    return {"schedule": schedule_of(times_of(body.at, body.until, zone), zone)}


@implements(routes.PREVIEW_RELEASE)
async def preview_release(call: Call, body: ReleaseBody) -> PageLink:
    await find_release(call.documents, body.store_id, body.release_id)
    url = link_url(call, link_claims(call.caller, body.store_id), body.release_id, PREVIEW_SECONDS)
    return {"url": url, "expiresIn": PREVIEW_SECONDS}


@implements(routes.CANCEL_RELEASE)
async def cancel_release(call: Call, body: CancelReleaseBody) -> CancelledRelease:
    zone = await call.view(body, "demo").time_zone()

    async def plan(draft: Draft) -> CancelledRelease:
        record = await find_release(draft.documents, body.store_id, body.release_id)
        release = _cancelled(release_in(record), only_until=body.only_until)
        effect = "It is not published" if release["status"] == "cancelled" else "It is not taken back"
        text = f"{effect}: {release['summary']} — {shown(release_in(record), zone)['schedule']}"
        reason = Reason(id=digest(release["id"], effect)[:32], path="", text=text)
        if body.gate and body.gate.refuses(reason):
            raise refusal([reason])
        draft.also.append(release_put(body.store_id, release, record))
        return {"release": shown(release, zone)}

    return await commit_request(call, body, plan)


def _cancelled(release: Release, *, only_until: bool) -> Release:
    status = release["status"]
    if status in ("publishing", "takingBack"):
        raise ApiError("busy", "This release is changing the live site just now. Try again in a moment.")
    if status not in ("scheduled", "live"):
        raise ApiError("conflict", f'This release has ended, as "{status}", so nothing is left to cancel.')
    if status == "scheduled" and not only_until:
        return {**release, "status": "cancelled"}
    if "until" not in release:
        raise ApiError("invalid", "This release is not going to be taken back.")
    staying: Release = {**release, "status": "published" if status == "live" else status}
    del staying["until"]
    return staying


@implements(routes.DISMISS_RELEASE)
async def dismiss_release(call: Call, body: ReleaseBody) -> ShownRelease:
    async def attempt() -> Release:
        record = await find_release(call.documents, body.store_id, body.release_id)
        release: Release = {**release_in(record), "needsAttention": False}
        await call.documents.commit([release_put(body.store_id, release, record)])
        return release

    return shown(await retrying(attempt), await call.view(body, "demo").time_zone())
