"""Leads the links of an old site's texts to the pages that the import makes."""

import html
import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urljoin, urlsplit

from storewright.content.fields.typed import is_rich_text
from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.plan import Item
from storewright.content.routing.addresses import HOME, PAGES, slug_of

_LINK = re.compile(r'(<(?:a|audio|video|source)\b[^<>]*? (?:href|src)=")([^"]*+)"')
_SOURCE = re.compile(r'(<(?:img|audio|video|source)\b[^<>]*? src=")(/(?!/)[^"]*+)"')
_NESTED_CATEGORY = re.compile(r"^((?:product-)?category/).*/")
_FILE = re.compile(r"\.(?!html?$|php$)\w{2,4}$")


def planned_address(item: Item) -> str:
    """Where the entry is, unless the store has another route for its collection, or an entry with its id."""
    slug = quote(slug_of(item.id, item.values))
    if item.collection == PAGES:
        return "/" if item.id == HOME else f"/{slug}"
    return f"/{quote(item.collection)}/{slug}"


def split_address(address: str) -> SplitResult:
    """A malformed address has no parts."""
    try:
        return urlsplit(address)
    except ValueError:
        return urlsplit("")


def relinked(value: Any, change: Callable[[str], str]) -> Any:
    """The value with each link of its rich texts changed."""
    if is_rich_text(value):
        linked = _LINK.sub(lambda found: f'{found[1]}{_changed(found[2], change)}"', value["value"])
        return value | {"value": linked}
    return {key: relinked(each, change) for key, each in value.items()} if isinstance(value, dict) else value


def _changed(written: str, change: Callable[[str], str]) -> str:
    address = html.unescape(written)
    return written if (new := change(address)) == address else html.escape(new)


class OldSite:
    """An old site's addresses, and what each is now."""

    def __init__(self, addresses: Iterable[str]) -> None:
        """The first of the addresses that has a host is the site's home."""
        homes = [url for url in map(split_address, addresses) if url.netloc]
        self.home = homes[0].geturl().rstrip("/") if homes else ""
        # Its path, if it was not at the root of its host.
        self.folder = split_address(self.home).path
        # Its own files that have been linked to.
        self.files: set[str] = set()
        self._hosts = {_host(url) for url in homes}
        self._new: dict[str, str] = {_key(split_address(self.home)): "/"}

    def add(self, old: str, new: str) -> None:
        self._new.setdefault(_key(split_address(old)), new)

    def new_address(self, address: str, tell: Tell) -> str:
        url = split_address(address)
        is_own = _host(url) in self._hosts if url.netloc else address.startswith(("/", "?"))
        if not is_own:
            return address
        # A category's address may name those above it.
        key = _key(url)
        if new := self._new.get(key) or self._new.get(_NESTED_CATEGORY.sub(r"\1", key)):
            return f"{new}#{url.fragment}" if url.fragment else new
        if _FILE.search(url.path):
            self.files.add(self.absolute(address))
            return self.absolute(address)
        tell("Links to pages of the old site that the file lacks, which are unchanged", address)
        return address

    def absolute(self, address: str) -> str:
        is_from_root = address.startswith("/") and not address.startswith("//")
        return urljoin(self.home, address) if self.home and is_from_root else address

    def with_absolute_sources(self, markup: str) -> str:
        """Pictures are fetched from the old site, so they need its host."""
        return _SOURCE.sub(lambda found: f'{found[1]}{_changed(found[2], self.absolute)}"', markup)


def _host(url: SplitResult) -> str:
    return url.netloc.lower().removeprefix("www.")


def _key(url: SplitResult) -> str:
    query = dict(parse_qsl(url.query))
    if post_id := query.get("p") or query.get("page_id") or query.get("attachment_id"):
        return f"?p={post_id}"
    path = unquote(url.path).strip("/")
    # Without a path, the query names the page, as in "?cat=3".
    return path or "&".join(f"?{key}={value}" for key, value in query.items() if not key.startswith("utm_"))
