"""The pages that change with a template, an element, a file or the design."""

from bisect import bisect_right

from storewright.api.contracts.comparison import AffectedPage, AffectedPages
from storewright.api.cursors import Cursors
from storewright.content.comparison.headlines import title_in
from storewright.content.comparison.vocabulary import in_words, language, listed
from storewright.content.documents.paths import DocPath
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.commits.reach import ON_EVERY_PAGE, SHARED_FOLDERS, users_through
from storewright.core.comparison.source import Source, remembered
from storewright.core.space import View

_PAGES_AT_ONCE = 100
_NAMED = 3


def affects_pages(path: DocPath) -> bool:
    return path.folder in SHARED_FOLDERS or str(path) in ON_EVERY_PAGE


async def affected_pages(source: Source, path: DocPath, cursor: str | None) -> AffectedPages:
    """The pages that use the document as the store is saved now."""
    edition = await source.call.catalogues.edition(source.view.space)
    key = ("affected", edition.space, path, catalogue_of(edition).point["token"])
    entries = (await remembered(source.call, key, lambda: users_through(edition, path))).entries
    if entries is None:
        return AffectedPages(sentence="It affects every page.", everyPage=True, total=0, pages=[])
    cursors = Cursors("affected", str(path))
    start = bisect_right(entries, DocPath(*cursors.place(cursor, 2))) if cursor else 0
    shown = entries[start : start + _PAGES_AT_ONCE]
    names = [(await _page(edition, entry))["title"] for entry in entries[:_NAMED]]
    if more := len(entries[_NAMED:]):
        names.append(f"{more:,} more {'page' if more == 1 else 'pages'}")
    answer = AffectedPages(
        sentence=f"It affects {listed(names)}." if names else "No page uses it.",
        everyPage=False,
        total=len(entries),
        pages=[await _page(edition, entry) for entry in shown],
    )
    if start + len(shown) < len(entries):
        answer["cursor"] = cursors.at(shown[-1].folder, shown[-1].id)
    return answer


async def _page(edition: View, entry: DocPath) -> AffectedPage:
    title = title_in(await edition.values(entry)) or in_words(entry.id)
    if entry.locale != await edition.default_locale():
        title += f" ({language(entry.locale)})"
    return AffectedPage(path=str(entry), title=title)
