"""Turns what the checks found into a short list: one finding for each place in a template."""

from collections.abc import Sequence

from storewright.api.contracts.looks import LookFinding
from storewright.jsontext import Json
from storewright.web.browser.framing import Region

_OF_ONE_KIND = 6


def summarised(faults: Sequence[Json], subject: Region) -> list[LookFinding]:
    broken = {fault["url"] for fault in faults if fault["check"] == "broken_image"}
    by_check: dict[str, dict[tuple[str, str], list[Json]]] = {}
    for fault in faults:
        if fault["check"] == "failed_request" and fault["url"] in broken:
            continue
        is_event = fault["check"] in ("script_error", "failed_request")
        place = (fault.get("template", ""), fault["message"] if is_event else fault["selector"])
        by_check.setdefault(fault["check"], {}).setdefault(place, []).append(fault)
    findings = []
    for check, places in by_check.items():
        findings += [_finding(alike, subject) for alike in list(places.values())[:_OF_ONE_KIND]]
        if (more := len(places) - _OF_ONE_KIND) > 0:
            findings.append({"check": check, "message": f"There are {more} more of this kind."})
    return findings


def _finding(alike: Sequence[Json], subject: Region) -> LookFinding:
    first = alike[0]
    finding: LookFinding = {"check": first["check"], "message": first["message"]}
    if first.get("selector"):
        finding["selector"] = first["selector"]
    if "template" in first:
        finding["template"] = first["template"]
    if len(alike) > 1:
        finding["count"] = len(alike)
    if subject.parts > 1 and first.get("top") is not None:
        finding["part"] = subject.part_at(first["top"])
    return finding
