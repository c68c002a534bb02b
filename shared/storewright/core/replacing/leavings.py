"""What a replace leaves: all of it counted, and one page of it listed."""

from collections import Counter
from dataclasses import dataclass, field
from operator import itemgetter

from storewright.api.contracts.replacing import LeftMatch, LeftReason, ReplacedText, ReplaceTextBody
from storewright.api.cursors import Cursors
from storewright.content.replacing.matching import Match
from storewright.content.replacing.reasons import EXPLAINED, Reason
from storewright.core.replacing.finding import occurrence
from storewright.core.replacing.survey import Surveyed

_A_PAGE = 25
_RANKS = {reason: f"{rank:02d}" for rank, reason in enumerate(EXPLAINED)}


@dataclass
class Leavings:
    cursors: Cursors
    # The place of the last row that an earlier page listed.
    after: list[str]
    total: int = 0
    counts: Counter[Reason] = field(default_factory=Counter)
    _first: list[tuple[list[str], LeftMatch]] = field(default_factory=list)

    @classmethod
    def of(cls, body: ReplaceTextBody) -> "Leavings":
        cursors = Cursors("left", body.search, body.replace, body.paths, body.inside_words)
        return cls(cursors, cursors.place(body.cursor, 4) if body.cursor else [])

    def add(self, document: Surveyed) -> None:
        # A place has no position in it, so a cursor holds once the other matches are replaced.
        repeats: Counter[tuple[str, Reason]] = Counter()
        for hit in document.hits:
            by_reason: dict[Reason, list[Match]] = {}
            for match in hit.matches:
                if match.reason:
                    by_reason.setdefault(match.reason, []).append(match)
            for reason, matches in by_reason.items():
                self.total += 1
                self.counts[reason] += len(matches)
                repeats[hit.key, reason] += 1
                place = [_RANKS[reason], str(document.path), hit.key, str(repeats[hit.key, reason])]
                if place > self.after:
                    self._first.append(
                        (place, {**occurrence(document.path, hit.key, matches), "reason": reason})
                    )
        if len(self._first) > 4 * _A_PAGE:
            self._first = sorted(self._first, key=itemgetter(0))[: _A_PAGE + 1]

    def answer(self) -> ReplacedText:
        """An answer in which nothing is replaced yet."""
        rows = sorted(self._first, key=itemgetter(0))
        because: dict[str, LeftReason] = {
            reason: LeftReason(count=self.counts[reason], why=why)
            for reason, why in EXPLAINED.items()
            if reason in self.counts
        }
        left = [row for _, row in rows[:_A_PAGE]]
        answer = ReplacedText(
            total=0, changes=[], summary="", left=left, leftTotal=self.total, leftBecause=because
        )
        if len(rows) > _A_PAGE:
            answer["cursor"] = self.cursors.at(*rows[_A_PAGE - 1][0])
        return answer
