"""From an address to a whole page."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple
from urllib.parse import parse_qsl

from storewright.content.commerce.products import PRODUCTS
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.routing.addresses import NOT_FOUND, PAGES
from storewright.content.templates import defaults
from storewright.content.templates.blank import unless_blank
from storewright.content.templates.findings import RenderFinding
from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.core.render import fallbacks, head
from storewright.core.render.audit import audit
from storewright.core.render.engine.blocks import entry_variables
from storewright.core.render.engine.budget import check_output_size
from storewright.core.render.engine.form_state import Forms, Received
from storewright.core.render.engine.paging import ITEMS_ATTRIBUTE, MORE_ATTRIBUTE, Paging, PastTheEndError
from storewright.core.render.engine.partials import source_of
from storewright.core.render.engine.run import render_fragment, render_template
from storewright.core.render.engine.state import PageState, Template
from storewright.core.render.finding import feeds
from storewright.core.render.finding.choices import Choices
from storewright.core.render.finding.structured_data import derived_records
from storewright.core.render.findings import MAX_PER_CHECK, Findings
from storewright.core.render.language import with_language
from storewright.core.render.metadata import Metadata
from storewright.core.render.navigation import language_items, nav_items, versions_of
from storewright.core.render.photos import with_fitting_photos
from storewright.core.render.reader import Entry, SiteReader
from storewright.core.render.resolving import Resolution, follow
from storewright.core.render.site import Site, Target, path_of
from storewright.core.render.sources import Marker
from storewright.core.render.stock_marks import with_stock_marks
from storewright.core.render.values import Markup, escape, text_of
from storewright.frozen import frozen
from storewright.jsontext import Json

_FIXED_WORD = re.compile(r"\{\{~?\s*t\s")


@frozen
class PageResponse:
    """A page, or a redirect to `location`. `path` is the document shown, `received` what was posted."""

    status: int
    html: str = ""
    location: str | None = None
    findings: list[RenderFinding] = field(default_factory=list)
    path: str | None = None
    received: Received | None = None
    # What the entry's own template made, without the layout.
    content: str | None = None
    media_type: str = "text/html"
    # Whether a visitor's search, filters or order shaped it. There is no end to such addresses.
    is_filtered: bool = False


class _Located(NamedTuple):
    path: str
    values: Json


async def render_page(
    reader: SiteReader,
    address: str,
    *,
    origin: str = "",
    check: bool = False,
    posted: Mapping[str, str] | None = None,
    findings_kept: int = MAX_PER_CHECK,
    marker: Marker | None = None,
) -> PageResponse:
    """The page at a percent-encoded URL path. `check` also follows its links and images.

    A faulty template gives a 500 with a finding; only the reader's own failures are raised.
    """
    site = await Site.load(reader)
    address = address if address.startswith("/") else f"/{address}"
    answer = await _first_answer(site, address)
    target = answer.target
    path = path_of(target.entry) if target.entry else None
    if answer.location:
        return PageResponse(answer.status, location=answer.location, path=path)
    if target.built_in == "feed":
        return PageResponse(
            200, await feeds.feed(site, target, origin.rstrip("/")), media_type=feeds.MEDIA_TYPE
        )
    asked = address.partition("#")[0].partition("?")[2]
    query = dict(parse_qsl(asked))
    paging = Paging.of(target.address, query.get("page", "") if path else "")
    forms = Forms(target.address + paging.query(paging.wanted), posted or {}, query.get("sent", ""))
    page = PageState(
        site, target.locale, Findings(findings_kept), {}, paging=paging, forms=forms, explains=check
    )
    page.choices = Choices.of(asked)
    page.listed = target.listed
    page.marker = marker
    try:
        try:
            html, content = await _document(page, target, origin.rstrip("/"))
        except PastTheEndError:
            path = None
            reason = f"The listing has no page {paging.wanted}."
            if _ignores_its_tag(page, target):
                reason = "A tag's page needs browse=true or category=@category on the index page's {{#list}}."
            target = Target(target.locale, reason=reason)
            page = PageState(site, target.locale, Findings(), {})
            html, content = await _document(page, target, origin.rstrip("/"))
    except TemplateError as error:
        page.findings.add("template_error", error.message, error.path, error.line)
        return PageResponse(
            500, fallbacks.error_page(site, target.locale), findings=page.findings.as_list(), path=path
        )
    if check and path:
        await audit(site, html, target.address, origin, path, page.findings)
    status = 200 if path else 404
    return PageResponse(
        status,
        html,
        None,
        page.findings.as_list(),
        path,
        page.forms.received,
        content,
        is_filtered=bool(paging.choices),
    )


def _ignores_its_tag(page: PageState, target: Target) -> bool:
    return "tag" in (target.category or {}) and not page.has_listed_tag


async def _first_answer(site: Site, address: str) -> Resolution:
    """What is at an address. A loop of redirects, as a page's deletion can make, is a 404."""
    if answers := await follow(site, address):
        return answers[0]
    reason = "Its redirects go round in a loop. resolveAddress shows each step."
    return Resolution("none", Target(site.routing.split(address)[0], reason=reason))


async def _document(page: PageState, target: Target, origin: str) -> tuple[str, str]:
    """The whole page, and its content alone."""
    site = page.site
    locale = page.locale
    findings = page.findings
    if target.entry is None:
        findings.add("not_found", target.reason)
    entry = target.entry or await site.entry(locale, PAGES, NOT_FOUND)
    versions = await versions_of(site, target)
    nav = await nav_items(site, target, findings)
    stored_layout = await site.reader.read(LAYOUT_PATH)
    schema = await _own_or_shared(site, "schemas", entry)
    template = await _own_or_shared(site, "templates/web", entry)
    if target.built_in and not (template and template.path.startswith("templates/web/general/")):
        template = _Located("built-in/search-page", source_of("search-page"))
    page.variables |= site.variables(locale, origin)
    page.variables["nav"] = nav
    page.variables["languages"] = language_items(site, locale, versions)
    page.variables["paging"] = page.paging.links
    if entry:
        values = entry.values
        page.variables |= entry_variables(page, entry)
        if target.category:
            page.variables["category"] = site.category_item(locale, target.listed, target.category)
        content = await _entry_content(page, entry, template)
        if entry.collection == PRODUCTS:
            content = await with_stock_marks(page, entry, content)
        if _ignores_its_tag(page, target):
            raise PastTheEndError
    else:
        values = fallbacks.not_found_context(site, locale)
        lost = await Template.of("built-in/404", fallbacks.NOT_FOUND)
        written_in = fallbacks.not_found_locale(site, locale)
        content = await render_fragment(page, lost, values, written_in if written_in != locale else None)
    if stored_layout is None:
        message = 'The store has no layout, so a plain one is used. Write the web template "layout".'
        findings.add("missing_template", message, LAYOUT_PATH)
    layout = await Template.of(LAYOUT_PATH, stored_layout or defaults.LAYOUT, scoped=False)

    # The layout may place elements below its head, so the head is filled in last.
    mark = secrets.token_hex(16)
    html = await render_template(page, layout, values, {"content": content, "head": Markup(mark)})
    html = _in_its_language(page, html, entry, stored_layout or defaults.LAYOUT)
    _check_paging(page, html, template.path if template else None)
    fields = schema.values["fields"] if schema else []
    page_id = entry.id if entry and entry.collection == PAGES else None
    derived = await derived_records(site, target)
    tags = list(Metadata(site, target, values, fields, versions, page.paging, origin, derived).tags())
    tags += await feeds.feed_links(site, target, origin)
    tags += await head.styles_and_scripts(page, layout, page_id, html)
    html = html.replace(mark, "\n".join(tags), 1).replace(mark, "")
    encoded = (await with_fitting_photos(site.reader, html)).encode("utf-8", "replace")
    check_output_size(len(encoded))
    return encoded.decode(), content.html


def _in_its_language(page: PageState, html: str, entry: Entry | None, layout: Json) -> str:
    """Declares the entry's language for the page. The layout around it may be in the visitor's."""
    site = page.site
    locales = site.routing.locales
    shown = entry.locale if entry else fallbacks.not_found_locale(site, page.locale)
    html = with_language(html, shown, locales)
    if shown == page.locale or not site.setup["translations"].get(page.locale):
        return html
    if _FIXED_WORD.search(text_of(layout.get("html"))):
        return with_language(html, page.locale, locales, "body")
    return html


async def _own_or_shared(site: Site, folder: str, entry: Entry | None) -> _Located | None:
    """The entry's own schema or template, or else its collection's."""
    if entry is None:
        return None
    paths = [f"{folder}/general/{entry.collection}/{entry.id}", f"{folder}/{entry.collection}"]
    own, shared = await site.reader.read_all(paths)
    if folder == "templates/web":
        own = unless_blank(own)
    found = zip(paths, (own, shared), strict=True)
    return next((_Located(path, values) for path, values in found if values is not None), None)


async def _entry_content(page: PageState, entry: Entry, stored: _Located | None) -> Markup:
    lang = entry.locale if entry.locale != page.locale else None
    if stored:
        return await render_fragment(page, await Template.of(stored.path, stored.values), entry.values, lang)
    page.findings.add(
        "missing_template",
        f'This entry has no template, so a plain one is used. Write the web template "{entry.collection}", '
        f'or "general/{entry.collection}/{entry.id}" for this entry alone.',
        f"templates/web/{entry.collection}",
    )
    template = await Template.of("built-in/entry", fallbacks.ENTRY)
    return await render_fragment(page, template, fallbacks.entry_context(entry), lang)


def _check_paging(page: PageState, html: str, path: str | None) -> None:
    following = page.paging.links.get("next")
    if following and escape(following) not in html:
        message = "The listing has more pages, but nothing after it links to {{@paging.next}}."
        page.findings.add("listing_cut", message, path)
    elif following and MORE_ATTRIBUTE in html and ITEMS_ATTRIBUTE not in html:
        message = f"Put {ITEMS_ATTRIBUTE} on the tag around the listing, so that more can be loaded into it."
        page.findings.add("listing_cut", message, path)
