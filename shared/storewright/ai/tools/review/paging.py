"""Keeps one page of a review's findings, and only counts the rest."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable

from storewright.api.cursors import Cursors
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.content.review.outline import Finding
from storewright.ids import digest
from storewright.jsontext import Json, size_of

MAX_FINDINGS = 200
_EVIDENCE = 5


class FindingPage:
    """A cursor is a place in the order by check and path, so mending one page does not shift the next."""

    def __init__(self, review: str, cursor: str | None, *, excerpts: bool = False) -> None:
        self._cursors = Cursors(review)
        self._after = tuple(self._cursors.place(cursor, 3)) if cursor else ()
        self._excerpts = excerpts
        self._counts: Counter[str] = Counter()
        self._first: list[tuple[tuple[str, ...], Json]] = []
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

    def _shown(self, finding: Finding) -> Json:
        extras = {
            "key": finding.key[:400],
            "evidence": list(finding.evidence[:_EVIDENCE]),
            "excerpt": self._excerpts and finding.excerpt and finding.excerpt(),
        }
        shown = {"check": finding.check, "path": finding.path, "label": finding.label[:1000]}
        return shown | {name: extra for name, extra in extras.items() if extra}

    def result(self, key: str, **others: Json) -> Json:
        shown: list[Json] = []
        answer = {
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
            answer["cursor"] = self._cursors.at(*self._first[len(shown) - 1][0])
        return answer
