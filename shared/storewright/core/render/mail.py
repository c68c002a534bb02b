"""Renders a store template, `templates/store/{id}`: an invoice, a notice or any other e-mail."""

import html
import re
from dataclasses import replace
from datetime import datetime

from storewright.content.templates.findings import RenderFinding
from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.content.templates.sanitize import plain_text
from storewright.content.words.table import is_shipped
from storewright.core.render.engine.run import render_template
from storewright.core.render.engine.state import PageState, Template
from storewright.core.render.findings import Findings
from storewright.core.render.language import direction_of, with_language
from storewright.core.render.reader import SiteReader
from storewright.core.render.site import Site
from storewright.core.render.values import escape, text_of
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json, well_formed

# Bound text cannot look like this, since its quotes and equals signs are escaped.
_SITE_PATH = re.compile(r"""(\s(?:href|src)=["'])/(?!/)""")
_LINE_END = re.compile(r"</(?:p|div|li|tr|h[1-6]|dd|dt)>|<br\s*/?>", re.IGNORECASE)
_DOCUMENT = re.compile(r"<html[\s>]", re.IGNORECASE)
_LINK = re.compile(r"""<a\s[^<>]*?\bhref="(https?://[^"<>]+)"[^<>]*>([^<>]*)</a>""", re.IGNORECASE)
_HEAD = re.compile(r"\A.*?</head>", re.IGNORECASE | re.DOTALL)


@frozen
class Rendered:
    """An e-mail. `subject` is one line of plain text, and `text` is for clients that show no HTML."""

    subject: str
    html: str
    text: str
    findings: list[RenderFinding]


def _language_of(site: Site, source: str, locale: str) -> str:
    """A template is in the default locale until that of its reader has words, or it chooses by `@locale`.

    The built-in words of an order's papers count as such words.
    """
    is_translated = site.setup["translations"].get(locale) or "@locale" in source.replace("{{@locale}}", "")
    if '{{t "order.' in source and is_shipped(locale):
        return locale
    return locale if is_translated else site.routing.default_locale


def _spelled_out(link: re.Match[str]) -> str:
    """A link for plain text, where its words alone would lead nowhere."""
    address, words = link.groups()
    return address if words.strip() == address else f"{words} ({address})"


async def render_store_template(
    reader: SiteReader,
    template_id: str,
    variables: Json | None = None,
    *,
    locale: str | None = None,
    origin: str = "",
    fallback: Json | None = None,
    now: datetime | None = None,
) -> Rendered:
    """Renders a store template with `variables` or, without them, with its sample.

    `fallback` stands in for a missing template.
    Links and images on the site are made absolute with `origin`. `now` is the moment to render for.
    """
    site = await Site.load(reader)
    path = f"templates/store/{template_id}"
    if now:
        site = replace(site, now=now.astimezone(site.time_zone))
    if (stored := await reader.read(path) or fallback) is None:
        raise ApiError("not_found", f'There is no {path}. List "templates/store" to see what there is.')
    locale = locale if locale and locale in site.routing.locales else site.routing.default_locale
    page = PageState(site, locale, Findings(), site.variables(locale, origin))
    if variables is None:
        variables = stored.get("sample") or {}
    parts = {}
    for key in ("subject", "data"):
        try:
            template = await Template.of(path, {"html": stored.get(key)})
            parts[key] = well_formed(await render_template(page, template, variables, {}))
        except TemplateError as error:
            raise ApiError("invalid", f'"{key}" of {path} cannot be rendered: {error}') from None
    body = _SITE_PATH.sub(lambda found: f"{found[1]}{escape(origin)}/", parts["data"])
    language = _language_of(site, text_of(stored.get("data")), locale)
    if _DOCUMENT.search(body) or direction_of(language) == "rtl":
        body = with_language(body, language, site.routing.locales)
    lines = map(plain_text, _LINE_END.split(_LINK.sub(_spelled_out, _HEAD.sub("", body))))
    subject = " ".join(html.unescape(parts["subject"]).split())
    return Rendered(subject, body, "\n".join(filter(None, lines)), page.findings.as_list())
