"""What is shown where a store has nothing of its own."""

from collections.abc import Callable
from functools import partial

from storewright.content.fields.typed import is_rich_text
from storewright.content.templates.defaults import COLUMN
from storewright.content.words.table import built_in_word, is_shipped
from storewright.core.render.language import direction_of
from storewright.core.render.reader import Entry
from storewright.core.render.site import Site
from storewright.core.render.values import escape, is_placement, member
from storewright.jsontext import Json

ENTRY = {
    "html": """<article>
<h1>{{title}}</h1>
{{#each parts}}<div>{{#if src}}{{image this}}{{else}}{{this}}{{/if}}</div>{{/each}}
</article>""",
    "css": COLUMN,
}
NOT_FOUND = {
    "html": """<article>
<h1>{{title}}</h1>
<p>{{text}}</p>
<p><a href="{{link "/"}}">{{home}}</a></p>
</article>""",
    "css": COLUMN,
}
_ERROR_PAGE = """<!doctype html>
<html lang="{locale}" dir="{direction}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="robots" content="noindex">
<title>{title}</title>
<body style="font-family: system-ui, sans-serif; max-width: 36rem; margin: 20vh auto; padding: 0 1rem">
<h1>{title}</h1>
<p>{text}</p>
<p><a href="{home_url}">{home}</a></p>
</body>
</html>
"""


def error_page(site: Site, locale: str, refusal: str | None = None) -> str:
    """A page that needs no template. With no `refusal` to show, the fault is the site's."""
    home = site.routing.prefix(locale) or "/"
    return _error_page(partial(site.word, locale), not_found_locale(site, locale), home, refusal)


def error_page_in(language: str) -> str:
    """The same page, for when the store itself cannot be read."""
    return _error_page(lambda key: built_in_word(language, key) or "", language, "/", None)


def _error_page(word: Callable[[str], str], language: str, home: str, refusal: str | None) -> str:
    texts = {
        "locale": language,
        "direction": direction_of(language),
        "title": word("problem.title" if refusal else "problem.unavailable"),
        "text": refusal or word("problem.ourFault"),
        "home": word("notFound.home"),
        "home_url": home,
    }
    return _ERROR_PAGE.format_map({key: escape(text) for key, text in texts.items()})


def entry_context(entry: Entry) -> Json:
    """What the plain template shows of an entry. Its other fields may hold a cost or an address."""
    parts = [
        value
        for key, value in entry.values.items()
        if is_rich_text(value)
        or is_placement(value)
        or member(value, "src")
        or (key in ("summary", "description", "body") and isinstance(value, str) and value)
    ]
    return {"title": entry.values.get("title") or entry.id, "parts": parts}


def not_found_locale(site: Site, locale: str) -> str:
    """The language of the built-in 404 page's words."""
    for source in site.with_fallback(locale):
        if is_shipped(source) or member(member(site.setup["translations"].get(source), "notFound"), "title"):
            return source
    return "en"


def not_found_context(site: Site, locale: str) -> dict[str, str]:
    return {key: site.word(locale, f"notFound.{key}") for key in ("title", "text", "home")}
