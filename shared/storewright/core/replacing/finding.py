"""The route that finds an exact text."""

from collections.abc import Iterator

from storewright.api.contracts import replacing as routes
from storewright.api.contracts.replacing import FindTextBody, Occurrence, Occurrences
from storewright.api.cursors import Cursors
from storewright.content.documents.paths import DocPath
from storewright.content.replacing.matching import Finder, Match
from storewright.core.calls import Call, implements
from storewright.core.replacing.survey import Survey, Surveyed
from storewright.errors import ApiError
from storewright.jsontext import well_formed


def occurrence(path: DocPath, key: str, matches: list[Match]) -> Occurrence:
    found = Occurrence(path=str(path), key=key, excerpt=matches[0].excerpt)
    if len(matches) > 1:
        found["count"] = len(matches)
    return found


def number_in(text: str) -> int:
    """A number that a cursor holds."""
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise ApiError("invalid", "This cursor is not from this list. Send it back unchanged.")
    return int(text)


@implements(routes.FIND_TEXT)
async def find_text(call: Call, body: FindTextBody) -> Occurrences:
    survey = await Survey.of(call, await call.edition(body), Finder(body.search), body.paths)
    cursors = Cursors("exact", body.search, body.paths)
    start = DocPath("", "")
    skipped = 0
    page = Occurrences(results=[], total=0)
    if body.cursor:
        # It carries the total, so only the first page reads the whole store.
        folder, name, row, total = map(well_formed, cursors.place(body.cursor, 4))
        start = DocPath(folder, name)
        skipped = number_in(row)
        page["total"] = number_in(total)
    following = None
    async for document in survey.documents(start):
        rows = list(_rows(document, survey.finder))
        for number in range(skipped if document.path == start else 0, len(rows)):
            if len(page["results"]) < body.limit:
                page["results"].append(rows[number])
            elif following is None:
                following = (document.path.folder, document.path.id, str(number))
        if not body.cursor:
            page["total"] += len(rows)
        elif following:
            break
    if following:
        page["cursor"] = cursors.at(*following, str(page["total"]))
    if not body.cursor and (spellings := survey.other_spellings()):
        page["otherSpellings"] = spellings
    if warning := survey.warning():
        page["warning"] = warning
    return page


def _rows(document: Surveyed, finder: Finder) -> Iterator[Occurrence]:
    for hit in document.hits:
        if matches := [match for match in hit.matches if match.text == finder.search]:
            yield occurrence(document.path, hit.key, matches)
