"""Looks through a finished page for links and images that lead nowhere."""

import asyncio
import re
from html.parser import HTMLParser
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

from storewright.api.contracts.site import SERVICES_PREFIX
from storewright.content.routing.addresses import RESERVED_SEGMENTS
from storewright.core.render.findings import Findings
from storewright.core.render.resolving import follow
from storewright.core.render.site import Site

MAX_CHECKED = 600
_AT_ONCE = 16
_FILES = "/files/"
_CSS_FILE = re.compile(r"""url\(\s*["']?(/files/[^"')\s]+)""")


class _References(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self.images: list[str] = []
        self.without_alt: list[str] = []
        self.anchors = {"top"}
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: (value or "").strip() for name, value in attrs}
        self.anchors.update(given[name] for name in ("id", "name") if given.get(name))
        self.images += _CSS_FILE.findall(given.get("style", ""))
        if tag in ("a", "area") and "href" in given:
            self.links.append(given["href"])
        elif tag == "link" and "icon" in given.get("rel", "").split():
            self.images.append(given.get("href", ""))
        elif tag == "img":
            if "src" in given or "srcset" not in given:
                self.images.append(given.get("src", ""))
            if "alt" not in given:
                self.without_alt.append(given.get("src", ""))

    def handle_data(self, data: str) -> None:
        if self.cdata_elem == "style":
            self.images += _CSS_FILE.findall(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # The base class raises on "<![" followed by anything that it does not know.
        return self.parse_bogus_comment(i)


async def audit(site: Site, html: str, address: str, origin: str, path: str, findings: Findings) -> None:
    """Checks the page at `address`, which shows the document `path`. Other sites are not asked."""
    found = await asyncio.to_thread(_References, html)
    base = urlsplit(origin)._replace(path=address, query="", fragment="")

    async def link_problem(href: str) -> str | None:
        if href == "#":
            return "Give it an address, or remove it."
        if href.startswith("#"):
            return None if unquote(href[1:]) in found.anchors else "Nothing on the page has that id."
        if (local := _local_path(base, href)) is None:
            return None
        if local.startswith(_FILES):
            return await _file_problem(site, local)
        if local.strip("/").partition("/")[0] in RESERVED_SEGMENTS:
            return None
        _, mark, query = href.partition("#")[0].partition("?")
        answers = await follow(site, local + mark + query)
        return answers[-1].target.reason if answers else "Its redirects go round in a loop."

    async def image_problem(source: str) -> str | None:
        if (local := _local_path(base, source)) is None or local.startswith(SERVICES_PREFIX):
            return None
        return await _file_problem(site, local) if local.startswith(_FILES) else f"Files are under {_FILES}."

    if "" in found.links:
        findings.add("dead_link", "A link has no address. Give it an address, or remove it.", path)
    if "" in found.images:
        findings.add("missing_image", "An image has no file. Give it a src, or wrap it in {{#if}}.", path)
    for check, wording, references, problem_of in (
        ("dead_link", 'The link to "{}" leads nowhere. {}', found.links, link_problem),
        ("missing_image", 'The image "{}" cannot load. {}', found.images, image_problem),
    ):
        distinct = list(dict.fromkeys(filter(None, references)))
        if more := len(distinct[MAX_CHECKED:]):
            message = f"{check} was checked for the first {MAX_CHECKED} addresses, and not for {more} more."
            findings.add("not_checked", message, path)
            del distinct[MAX_CHECKED:]
        for start in range(0, len(distinct), _AT_ONCE):
            batch = distinct[start : start + _AT_ONCE]
            for reference, problem in zip(batch, await asyncio.gather(*map(problem_of, batch)), strict=True):
                if problem:
                    findings.add(check, wording.format(reference[:200], problem), path)
    for source in found.without_alt:
        image = f'The image "{source[:200]}"' if source else "An image"
        message = f'{image} has no alt. Describe it, or write alt="" if it is decoration.'
        findings.add("missing_alt", message, path)


def _local_path(base: SplitResult, reference: str) -> str | None:
    try:
        url = urlsplit(urljoin(base.geturl(), reference))
    except ValueError:
        return None
    return f"/{url.path.lstrip('/')}" if (url.scheme, url.netloc) == (base.scheme, base.netloc) else None


async def _file_problem(site: Site, path: str) -> str | None:
    file = await site.reader.read(unquote(path[1:]))
    if file is None:
        return "The store has no such file. Use one that it has, or remove the reference."
    return "That file is private." if file.get("private") else None
