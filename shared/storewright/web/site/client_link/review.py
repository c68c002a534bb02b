"""The review's pages. They need no script: whatever is folded, or goes on, is a link."""

from collections.abc import Awaitable, Callable, Mapping
from html import escape

from starlette.responses import Response

from storewright.api.contracts.comparison import EntryDifferences, LinesPage
from storewright.content.documents.paths import DocPath
from storewright.core.comparison.affected import affected_pages
from storewright.core.comparison.pinned import Pinned
from storewright.core.comparison.reader import (
    entry_differences,
    entry_documents,
    group_entries,
    overview,
)
from storewright.core.documents.site_reader import StoreReader
from storewright.core.publishing.releases.times import told
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.frozen import frozen
from storewright.web.site.client_link.markup import difference_list, link, own_page

# A review of no more entries than this shows their differences at once.
_OPEN_ENTRIES = 6


@frozen
class ReviewPages:
    source: Pinned
    edition: Callable[[], Awaitable[View]]
    ends: float

    async def answer(self, query: Mapping[str, str]) -> Response:
        cursor = query.get("cursor") or None
        back = f"<nav>{link('‹ All changes')}</nav>"
        if path := query.get("pages"):
            title = "Pages that change with it"
            body = f"{back}<h1>{title}</h1><section>{await self._affected(path, cursor)}</section>"
        elif path := query.get("path"):
            entry = await entry_differences(self.source, path, cursor, whole="whole" in query)
            title = entry["headline"]
            differences = await self._entry(path, entry, is_whole="whole" in query)
            body = f"{back}<h1>{escape(title)}</h1><section>{differences}</section>"
        elif group := query.get("group"):
            title = "Changes in this group"
            lines = await self._lines(
                await group_entries(self.source, group, cursor), is_open=False, group=group
            )
            body = f"{back}<h1>{title}</h1>{lines}"
        else:
            title = "Changes for your review"
            review = await overview(self.source, cursor)
            is_open = sum(line["count"] for line in review["lines"]) <= _OPEN_ENTRIES
            body = (
                f"{back if cursor else ''}<h1>{title}</h1><p>{escape(review['summary'])}</p>"
                f"<p>{link('Preview the site', 'button', open='/')}</p>"
                f"{await self._lines(review, is_open=is_open)}"
            )
        view = self.source.view
        name = (await view.root())["name"]
        ends = escape(told(self.ends, await view.time_zone()))
        footer = f"<footer><del>Red</del> goes, <ins>green</ins> comes. This link ends on {ends}.</footer>"
        return own_page(f"{title} · {name}", f"<header>{escape(name)}</header>{body}{footer}")

    async def _lines(self, page: LinesPage, *, is_open: bool, **query: str) -> str:
        parts = []
        for line in page["lines"]:
            if "group" in line:
                parts.append(link(line["headline"], "line", group=line["group"]))
            elif is_open:
                entry = await entry_differences(self.source, line["path"], None, whole=False)
                differences = await self._entry(line["path"], entry, is_whole=False)
                parts.append(f"<section><h2>{escape(line['headline'])}</h2>{differences}</section>")
            else:
                parts.append(link(line["headline"], "line", path=line["path"]))
        if "cursor" in page:
            parts.append(link("Next page", "button", cursor=page["cursor"], **query))
        return "".join(parts)

    async def _entry(self, path: str, entry: EntryDifferences, *, is_whole: bool) -> str:
        parts = []
        for document in entry["documents"]:
            if "language" in document:
                parts.append(f"<h3>{escape(document['language'])}</h3>")
            parts.append(difference_list(document["differences"], link("…", "fold", path=path, whole="yes")))
            if address := await self._address(document["path"]):
                parts.append(f"<p>{link('See this page', open=address)}</p>")
        if "cursor" in entry:
            whole = {"whole": "yes"} if is_whole else {}
            parts.append(link("More differences", "button", path=path, cursor=entry["cursor"], **whole))
        if "affectsPages" in entry:
            parts.append(f"<p>{link('Pages that change with it', pages=path)}</p>")
        return "".join(parts)

    async def _affected(self, path: str, cursor: str | None) -> str:
        """Only pages that visitors can see: a draft's title is no part of the chosen changes."""
        documents = await entry_documents(self.source, path)
        found = await affected_pages(self.source, documents[0].path, cursor)
        if found["everyPage"]:
            return f"<p>{escape(found['sentence'])}</p>"
        parts = [
            f"<p>{link(page['title'], open=address)}</p>"
            for page in found["pages"]
            if (address := await self._address(page["path"]))
        ]
        if "cursor" in found:
            parts.append(link("Next page", "button", pages=path, cursor=found["cursor"]))
        return "".join(parts) or "<p>No page that visitors can see uses it.</p>"

    async def _address(self, text: str) -> str | None:
        path = DocPath.stored(text)
        if not path.is_content:
            return None
        site = await Site.load(StoreReader(await self.edition()))
        entry = await site.entry(path.locale, path.collection, path.id)
        return site.address_of(entry, path.locale) if entry and entry.locale == path.locale else None
