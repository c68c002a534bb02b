"""Keeps one page of a review's findings, and only counts the rest."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable
from typing import NotRequired, TypedDict

from storewright.ai.tools.kit.tool import Result
from storewright.api.cursors import Cursors
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.content.documents.readings import Shown
from storewright.content.review.outline import Finding
from storewright.ids import digest
from storewright.jsontext import size_of

MAX_FINDINGS = 200
_EVIDENCE = 5


class ShownFinding(TypedDict):
    check: str
    path: str
    label: str
    key: NotRequired[str]
    evidence: NotRequired[list[object]]
    excerpt: NotRequired[str]


class FindingPage:
    """One page of findings, in order of check and path. Mending one page does not shift the next."""

    def __init__(self, review: str, cursor: str | None, *, excerpts: bool = False) -> None:
        self._cursors = Cursors(review)
        self._after = tuple(self._cursors.place(cursor, 3)) if cursor else ()
        self._excerpts = excerpts
        self._counts: Counter[str] = Counter()
        self._first: list[tuple[tuple[str, ...], ShownFinding]] = []
        self._remaining = 0

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self._counts[finding.check] += 1
            place = (finding.check, finding.path, digest(finding.key, finding.label)[:12])
            if place <= self._after:
                continue
            self._remaining += 1
            if len(self._first) < MAX_FINDINGS or place < self._first[-1][0]:
                insort(self._first, (place, self._shown(finding)), key=lambda pair: pair[0])
                del self._first[MAX_FINDINGS:]

    def _shown(self, finding: Finding) -> ShownFinding:
        shown: ShownFinding = {"check": finding.check, "path": finding.path, "label": finding.label[:1000]}
        if finding.key:
            shown["key"] = finding.key[:400]
        if finding.evidence:
            shown["evidence"] = list(finding.evidence[:_EVIDENCE])
        if self._excerpts and finding.excerpt and (excerpt := finding.excerpt()):
            shown["excerpt"] = excerpt
        return shown

    def result(self, key: str, read: Shown, **others: object) -> Result:
        """The review's result, with this page under `key`.

        A review reads everything, so `read` is cut down to the documents that these findings name.
        """
        shown: list[ShownFinding] = []
        answer: Result = {
            key: shown,
            "total": self._counts.total(),
            "counts": dict(sorted(self._counts.items())),
            **others,
        }
        room = MAX_READ_BYTES - size_of(answer)
        for _, finding in self._first:
            room -= size_of(finding) + 1
            if room < 0 and shown:
                break
            shown.append(finding)
        if len(shown) < self._remaining:
            last_place, _ = self._first[len(shown) - 1]
            answer["cursor"] = self._cursors.at(*last_place)
        named = {finding["path"] for finding in shown}
        read.readings = {path: marks for path, marks in read.readings.items() if path in named}
        return answer
