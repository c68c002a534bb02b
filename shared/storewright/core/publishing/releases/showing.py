"""A release, as people are told of it."""

from datetime import tzinfo

from storewright.api.contracts.releases import ShownRelease
from storewright.clock import iso_time
from storewright.core.publishing.releases.records import Release, releases_of
from storewright.core.publishing.releases.times import Times, schedule_of, told
from storewright.core.space import View


def shown(release: Release, zone: tzinfo) -> ShownRelease:
    answer = ShownRelease(
        releaseId=release["id"],
        status=release["status"],
        summary=release["summary"],
        schedule=_schedule(release, zone),
        total=release["total"],
        subject=release["by"]["subject"],
        at=iso_time(release["at"]),
    )
    if "until" in release:
        answer["until"] = iso_time(release["until"])
    if release.get("hasChange"):
        answer["changeId"] = release["changeId"]
    if "problem" in release:
        answer["problem"] = release["problem"]
    if release.get("needsAttention"):
        answer["needsAttention"] = True
    if release.get("conflicts"):
        answer["conflicts"] = release["conflicts"]
    return answer


async def still_to_come(demo: View) -> list[str]:
    """A sentence for each release that has yet to go live, the soonest first."""
    zone = await demo.time_zone()
    releases = sorted(await releases_of(demo.documents, demo.space.store_id), key=lambda each: each["at"])
    return [
        f"{each['summary']} — {_schedule(each, zone)}" for each in releases if each["status"] == "scheduled"
    ]


def _schedule(release: Release, zone: tzinfo) -> str:
    at = told(release["at"], zone)
    match release["status"]:
        case "scheduled" | "publishing":
            return schedule_of(Times(release["at"], release.get("until")), zone)
        case "live" | "takingBack":
            return f"Is live, and is taken back on {told(release['until'], zone)}."
        case "published":
            return f"Went live on {at}."
        case "takenBack":
            return f"Was live from {at} to {told(release['until'], zone)}."
        case "cancelled" | "failed":
            return f"Was to go live on {at}."
