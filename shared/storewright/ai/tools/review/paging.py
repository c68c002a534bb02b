"""Keeps one page of a review's findings, and only counts the rest."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable, Sequence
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
# An outline has this many of each check, unless there are so few in all that it can have every one.
_IN_OUTLINE = 5
_WHOLE_OUTLINE = 30


class ShownFinding(TypedDict):
    check: str
    path: str
    label: str
    key: NotRequired[str]
    evidence: NotRequired[list[object]]
    excerpt: NotRequired[str]


class FindingPage:
    """One page of findings, grouped by check and in order of path.

    Every check has an equal share of a page, so that a common one never hides a rare one. The cursor holds
    each check's place, so mending one page does not shift the next.
    """

    def __init__(
        self,
        review: str,
        cursor: str | None,
        *,
        excerpts: bool = False,
        checks: Sequence[str] = (),
        path: str = "",
        is_outline: bool = False,
    ) -> None:
        self._checks = set(checks)
        self._path = path.strip("/")
        self._cursors = Cursors(review, sorted(self._checks), self._path)
        self._after = self._places_in(cursor) if cursor else {}
        self._excerpts = excerpts
        self._is_outline = is_outline
        self._counts: Counter[str] = Counter()
        self._remaining: Counter[str] = Counter()
        self._first: dict[str, list[tuple[str, ShownFinding]]] = {}

    def _places_in(self, cursor: str) -> dict[str, str]:
        (places,) = self._cursors.place(cursor, 1)
        lines = (line.partition(" ") for line in places.split("\n"))
        return {check: place for check, _, place in lines}

    def _is_wanted(self, finding: Finding) -> bool:
        if self._checks and self._checks.isdisjoint((finding.check, finding.check.partition(".")[0])):
            return False
        return not self._path or f"{finding.path}/".startswith(f"{self._path}/")

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in filter(self._is_wanted, findings):
            self._counts[finding.check] += 1
            place = f"{finding.path} {digest(finding.key, finding.label)[:8]}"
            if place <= self._after.get(finding.check, ""):
                continue
            self._remaining[finding.check] += 1
            first = self._first.setdefault(finding.check, [])
            if len(first) < MAX_FINDINGS or place < first[-1][0]:
                insort(first, (place, self._shown(finding)), key=lambda pair: pair[0])
                del first[MAX_FINDINGS:]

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
        shares = self._shares(MAX_READ_BYTES - size_of(answer))
        places = dict(self._after)
        for check, share in sorted(shares.items()):
            shown += [finding for _, finding in self._first[check][:share]]
            places[check], _ = self._first[check][share - 1]
        if len(shown) < self._remaining.total():
            answer["cursor"] = self._cursors.at("\n".join(map(" ".join, places.items())))
            if self._is_outline:
                answer["note"] = (
                    "These are the first of each check. For more, give checks, path or the cursor."
                )
        named = {finding["path"] for finding in shown}
        read.readings = {path: marks for path, marks in read.readings.items() if path in named}
        return answer

    def _shares(self, room: int) -> Counter[str]:
        """How many findings of each check the page holds: one of each in turn, until it is full."""
        is_cut = self._is_outline and self._remaining.total() > _WHOLE_OUTLINE
        shares: Counter[str] = Counter()
        for rank in range(_IN_OUTLINE if is_cut else MAX_FINDINGS):
            for check, first in sorted(self._first.items()):
                if rank >= len(first):
                    continue
                place, finding = first[rank]
                # A check's first finding also pays for its place in the cursor.
                room -= size_of(finding) + 1 + (0 if rank else 2 * size_of([check, place]))
                if shares and (room < 0 or shares.total() == MAX_FINDINGS):
                    return shares
                shares[check] += 1
        return shares
