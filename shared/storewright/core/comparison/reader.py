"""Reads a review, a page at a time: its overview, a group's entries, and an entry's differences."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from storewright.api.contracts.comparison import EntryDifferences, LinesPage, Review, ReviewLine
from storewright.api.cursors import Cursors
from storewright.content.comparison.differences import differences
from storewright.content.comparison.gists import FOLLOWING, PRICES_DOWN, PRICES_UP, Gist
from storewright.content.comparison.headlines import (
    Versions,
    entry_action,
    entry_headline,
    group_headline,
    summary_of,
    title_of,
)
from storewright.content.comparison.records import Difference
from storewright.content.comparison.vocabulary import Vocabulary, language
from storewright.content.documents.keys import list_index
from storewright.content.documents.paths import DocPath
from storewright.core.comparison.affected import affects_pages
from storewright.core.comparison.indexes import Index, Row, StoredIndex
from storewright.core.comparison.source import Source, family_of
from storewright.core.comparison.wording import vocabulary_for, with_texts
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import size_of

# Fewer entries than this are not folded into a group.
_FOLDED_FROM = 4
_LINES_A_PAGE = 25
_ENTRIES_A_PAGE = 50
_DIFFERENCES_BYTES = 40_000
# After every gist, and after every gist of a group that is named before it.
_END = "}"


class _Group(NamedTuple):
    # Its `low` and `high` are the whole group's.
    gist: Gist
    size: int
    # All of its rows, unless it is folded.
    rows: list[Row]


def _bounds(group_key: str) -> tuple[str, str]:
    return f"{group_key}\t", f"{group_key}\t{_END}"


async def overview(source: Source, cursor: str | None = None) -> Review:
    cursors = Cursors("review", *source.name)
    index, total = await source.index()
    first, rest = await _groups(index, "")
    lines = await _lines(source, first)
    own = [
        (line["headline"], line["count"]) for line in lines if not line.get("group", "").startswith(FOLLOWING)
    ]
    more = await index.count(rest, FOLLOWING) if rest and rest < FOLLOWING else 0
    summary = summary_of(own or [(line["headline"], line["count"]) for line in lines], more)
    if cursor:
        groups, rest = await _groups(index, cursors.place(cursor, 1)[0])
        lines = await _lines(source, groups)
    review = Review(summary=summary, total=total, lines=lines)
    if rest:
        review["cursor"] = cursors.at(rest)
    return review


async def _groups(index: Index, start: str) -> tuple[list[_Group], str | None]:
    """A page of groups, at a few reads for each, and where the next page starts."""
    groups: list[_Group] = []
    lines = 0
    while found := await index.rows(start, _END, _FOLDED_FROM):
        if lines >= _LINES_A_PAGE:
            return groups, start
        gist = Gist.of(found[0].gist)
        low, start = _bounds(gist.group.key)
        rows = [row for row in found if row.gist.startswith(low)]
        # One document has a row for each span, if others wrote it during the change.
        if len(rows) < _FOLDED_FROM or gist.group.is_one_document:
            groups.append(_Group(gist, len(rows), rows))
            lines += len(rows)
            continue
        if {PRICES_UP, PRICES_DOWN} & set(gist.group.topics):
            gist = gist._replace(high=await index.greatest(low, start))
        groups.append(_Group(gist, await index.count(low, start), []))
        lines += 1
    return groups, None


async def _lines(source: Source, groups: Sequence[_Group]) -> list[ReviewLine]:
    entries = await _entry_lines(source, [row.path for group in groups for row in group.rows])
    collections = [group.gist.group.subject for group in groups if group.gist.group.is_content]
    words = await vocabulary_for(source, [], collections)
    lines: list[ReviewLine] = []
    for gist, size, rows in groups:
        if rows:
            lines += [entries.pop(row.path) for row in rows if row.path in entries]
        else:
            headline = group_headline(gist, size, words)
            lines.append(
                ReviewLine(headline=headline, action=gist.group.action, count=size, group=gist.group.key)
            )
    return lines


async def _entry_lines(source: Source, paths: Sequence[DocPath]) -> dict[DocPath, ReviewLine]:
    """A line for each entry, under the first of these paths that belongs to it."""
    locales = await source.view.locales()
    leaders: dict[DocPath, DocPath] = {}
    for path in paths:
        for member in family_of(path, locales):
            leaders.setdefault(member, path)
    documents = await source.versions(list(leaders))
    words = await vocabulary_for(source, documents)
    entries: dict[DocPath, list[Versions]] = defaultdict(list)
    for versions in documents:
        entries[leaders[versions.path]].append(versions)

    def lines() -> dict[DocPath, ReviewLine]:
        return {
            leader: ReviewLine(
                headline=entry_headline(own, words),
                action=entry_action(own, words),
                count=1,
                path=str(own[0].path),
                documents=list(dict.fromkeys(str(each.path) for each in own)),
            )
            for leader, own in entries.items()
        }

    return await asyncio.to_thread(lines)


async def group_entries(source: Source, group_key: str, cursor: str | None) -> LinesPage:
    cursors = Cursors("group", group_key, *source.name)
    kind, *place = cursors.place(cursor, 3) if cursor else [""]
    if not (group_key.isascii() and group_key.isprintable()):
        raise ApiError("invalid", 'This is not a "group" of a review. Send one back unchanged.')
    # Only the first page checks that the stored index is complete, which takes a count of all of it.
    stored = source.stored_index() if kind == StoredIndex.__name__ else None
    index = stored or (await source.index())[0]
    rows = await index.rows(*_bounds(group_key), _ENTRIES_A_PAGE + 1, Row(*place) if place else None)
    shown = rows[:_ENTRIES_A_PAGE]
    page = LinesPage(lines=list((await _entry_lines(source, [row.path for row in shown])).values()))
    if len(rows) > _ENTRIES_A_PAGE:
        page["cursor"] = cursors.at(type(index).__name__, *shown[-1])
    return page


async def entry_documents(source: Source, text: str) -> list[Versions]:
    # Not by `View.path`: a review also holds documents in languages that the store no longer has.
    is_path = "/" in text.strip("/") and text.isprintable()
    family = family_of(DocPath.stored(text), await source.view.locales()) if is_path else []
    documents = await source.versions([path for path in family if path.id])
    if not documents:
        raise ApiError(
            "not_found", f'"{text[:200]}" is not in this review. Give a "path" from one of its lines.'
        )
    return documents


async def entry_differences(
    source: Source, text: str, cursor: str | None, *, whole: bool
) -> EntryDifferences:
    documents = await entry_documents(source, text)
    # A cursor counts differences, so it holds only while they are the same.
    cursors = Cursors(
        "entry", whole, digest([(str(path), before, after) for path, before, after in documents])
    )
    start = (list_index(cursors.place(cursor, 1)[0]) or 0) if cursor else 0
    words = await vocabulary_for(source, documents, references=True)
    compared = [await with_texts(source, versions) for versions in documents]

    def page() -> EntryDifferences:
        title = title_of(documents[0], words)
        answer = EntryDifferences(title=title, headline=entry_headline(documents, words), documents=[])
        size = 0
        for number, (path, found) in enumerate(islice(_every(compared, words, whole), start, None), start):
            size += size_of(found)
            if answer["documents"] and size > _DIFFERENCES_BYTES:
                answer["cursor"] = cursors.at(str(number))
                break
            if not answer["documents"] or answer["documents"][-1]["path"] != str(path):
                answer["documents"].append({"path": str(path), "differences": []})
                if path.is_content and list(words.locales) != [path.locale]:
                    answer["documents"][-1]["language"] = language(path.locale)
            answer["documents"][-1]["differences"].append(found)
        if affects_pages(documents[0].path):
            answer["affectsPages"] = True
        return answer

    return await asyncio.to_thread(page)


def _every(
    documents: Sequence[Versions], words: Vocabulary, whole: bool
) -> Iterator[tuple[DocPath, Difference]]:
    return ((each.path, found) for each in documents for found in differences(*each, words, whole=whole))
