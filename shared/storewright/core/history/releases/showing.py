"""A release, as people are told of it."""

from datetime import tzinfo

from storewright.api.contracts.releases import ShownRelease
from storewright.clock import iso_time
from storewright.core.history.releases.records import Release
from storewright.core.history.releases.times import Times, schedule_of, told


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
