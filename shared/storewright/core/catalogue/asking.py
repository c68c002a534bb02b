"""Answers questions about a folder's entries: filter, order, page, total, facet counts and search."""

import asyncio
import sqlite3
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import spellings
from storewright.content.fields.listing import Answer, Found, Question
from storewright.content.fields.search import Search
from storewright.content.fields.selection import Condition
from storewright.core.catalogue.audiences import Editors, Visitors, due_times, edited_in, shown_in
from storewright.core.catalogue.facets import facet_counts
from storewright.core.catalogue.filtering import matching
from storewright.core.catalogue.folders import Folder
from storewright.core.catalogue.handle import Catalogue
from storewright.core.catalogue.memory import Memory
from storewright.core.catalogue.ordering import Part, Tie, all_in, by_key, by_merits, first_place, page_of
from storewright.core.catalogue.readings import EDITED, SHOWN, STORED, Documents
from storewright.core.catalogue.searching import found_by, merits_of

# A page further on than this starts from a milestone, of which there is one for about this many entries.
_MILESTONE = 250
# Roughly what one row of an answer takes in memory.
_ROW_BYTES = 300
# For visitors' own searches and filters, so that no number of them displaces what pages are made from.
_PASSING_BYTES = 2 * 2**20


async def ask(catalogue: Catalogue, folder: str, audience: Visitors | Editors, question: Question) -> Answer:
    """The answer at the catalogue's point. Times are judged in the store's zone, whatever the selection's."""
    if catalogue not in _ANSWERERS:
        _ANSWERERS[catalogue] = _Answerer(catalogue.worker_db, catalogue.memory)
    answerer = _ANSWERERS[catalogue]
    if known := answerer.known(folder, audience, question):
        return known
    # One at a time: a store takes one worker thread, and a crowd that asks the same has it worked out once.
    await answerer.turn.acquire()
    work = asyncio.get_running_loop().run_in_executor(None, _answer, catalogue, folder, audience, question)
    # The thread goes on if its caller is cancelled, and keeps the turn until it ends.
    work.add_done_callback(lambda _: answerer.turn.release())
    return await asyncio.shield(work)


def _answer(catalogue: Catalogue, folder: str, audience: Visitors | Editors, question: Question) -> Answer:
    """Holds the catalogue, whose connections are closed once nothing does."""
    return _ANSWERERS[catalogue].answer(folder, audience, question)


def folders_in(catalogue: Catalogue) -> list[str]:
    """Every folder that has documents, and perhaps some that only had."""
    return [name for (name,) in catalogue.db.execute("SELECT name FROM folders ORDER BY name")]


class _Answerer:
    def __init__(self, db: sqlite3.Connection, memory: Memory) -> None:
        self.turn = asyncio.Lock()
        self._db = db
        self._documents = Documents(db)
        self._memory = memory
        self._passing = Memory(_PASSING_BYTES)

    def _memory_for(self, question: Question) -> Memory:
        return self._passing if question.is_passing else self._memory

    def known(self, folder: str, audience: Visitors | Editors, question: Question) -> Answer | None:
        """The answer, if it takes no work."""
        seen_by: Editors | float
        if isinstance(audience, Editors):
            seen_by = audience
        elif (times := self._memory.get(f"due in {folder}")) is None:
            return None
        else:
            seen_by = _last_due(times, audience)
        answer: Answer | None = self._memory_for(question).get(repr((folder, seen_by, question)))
        return answer

    def answer(self, folder: str, audience: Visitors | Editors, question: Question) -> Answer:
        seen_by: Editors | float
        if isinstance(audience, Editors):
            folders = self._folders(folder, STORED if audience.stored else EDITED, question)
            seen_by = audience
            parts_of = partial(edited_in, *folders, audience)
        else:
            folders = self._folders(folder, SHOWN, question)
            times = self._memory.kept(
                f"due in {folder}", partial(_due_in, folders), lambda each: 8 * len(each)
            )
            seen_by = _last_due(times, audience)
            parts_of = partial(shown_in, *folders, seen_by)

        def work_out() -> Answer:
            return self._worked_out(repr((folder, seen_by)), parts_of(), question)

        return self._memory_for(question).kept(repr((folder, seen_by, question)), work_out, _size_of)

    def _folders(self, name: str, reading: int, question: Question) -> tuple[Folder, Folder]:
        """The folder, and the one that has its originals, which may be the same."""
        opened = partial(Folder, self._db, self._documents, self._memory_for(question), reading=reading)
        own = opened(name)
        inside = DocPath(name, "")
        default = self._documents.default_locale
        if not inside.is_content or not default or inside.locale == default:
            return own, own
        return own, opened(inside.in_locale(default).folder)

    def _worked_out(self, asker: str, parts: list[Part], question: Question) -> Answer:
        search = None if question.search is None else Search(question.search)
        parts = [_narrowed(part, question, search) for part in parts]
        total = all_in(parts).bit_count()
        facets = {key: facet_counts(parts, key) for key in question.facets}
        has_page = question.limit and question.offset < total
        return Answer(self._page(asker, parts, question, search) if has_page else [], total, facets)

    def _page(self, asker: str, parts: list[Part], question: Question, search: Search | None) -> list[Found]:
        selection = question.selection
        start = question.after.value if question.after else None
        offset = question.offset
        ties: Iterator[Tie]
        if selection.order:
            walk = partial(by_key, parts, selection.order, selection.descending)
            if offset > _MILESTONE:
                milestones = self._memory_for(question).kept(
                    repr(("milestones", asker, replace(question, offset=0, limit=0, facets=()))),
                    lambda: _milestones(walk(None, offset)),
                    lambda each: _ROW_BYTES * len(each),
                )
                passed, start = milestones[bisect_right(milestones, offset, key=lambda each: each[0]) - 1]
                offset -= passed
            ties = walk(first_place(selection) if start is None else start, offset + question.limit)
        elif search:
            merits = [
                [each & entries for each in merits_of(folder, search, is_public=question.is_public)]
                for folder, entries in parts
                if entries
            ]
            ties = by_merits(all_in(parts), [sum(each) for each in zip(*merits, strict=True)], start)
        elif question.alike:
            ties = by_merits(all_in(parts), _by_likeness(parts, question.alike), start)
        else:
            ties = iter([Tie("", all_in(parts))])
        is_descending = bool(selection.order) and selection.descending
        return page_of(parts, ties, is_descending, question.after, offset, question.limit)


_ANSWERERS: WeakKeyDictionary[Catalogue, _Answerer] = WeakKeyDictionary()


def _due_in(folders: Sequence[Folder]) -> Sequence[float]:
    return array("d", sorted({time for folder in set(folders) for time, _ in due_times(folder)}))


def _last_due(times: Sequence[float], visitors: Visitors) -> float:
    """When an entry last came due. Visitors have been shown the same ever since."""
    passed = bisect_right(times, visitors.now.timestamp())
    return times[passed - 1] if passed else float("-inf")


def _narrowed(part: Part, question: Question, search: Search | None) -> Part:
    folder, entries = part
    if question.without is not None:
        entries &= ~folder.named(spellings(question.without))
    if question.excluded:
        entries &= ~folder.remembered(question.excluded, partial(folder.named, question.excluded))
    if search and entries:
        entries &= found_by(folder, search, is_public=question.is_public)
    return Part(folder, matching(folder, question.selection.conditions, entries))


def _by_likeness(parts: list[Part], conditions: Sequence[Condition]) -> list[int]:
    """The entries that meet all the conditions, those that meet all but one at least, and so on."""
    at_least = [all_in(parts)]
    for condition in conditions:
        meeting = sum(matching(folder, [condition], entries) for folder, entries in parts)
        at_least.append(0)
        for count in range(len(at_least) - 1, 0, -1):
            at_least[count] |= at_least[count - 1] & meeting
    return at_least[:0:-1]


def _milestones(ties: Iterator[Tie]) -> list[tuple[int, str | None]]:
    """Places to start from, each after how many entries come before it."""
    milestones: list[tuple[int, str | None]] = [(0, None)]
    passed = 0
    for tie in ties:
        if passed - milestones[-1][0] >= _MILESTONE:
            milestones.append((passed, tie.place))
        passed += tie.size
    return milestones


def _size_of(answer: Answer) -> int:
    counted = (each["value"] for counts in answer.facets.values() for each in counts)
    return _ROW_BYTES * len(answer.found) + sum(_ROW_BYTES + len(str(value)) for value in counted)
