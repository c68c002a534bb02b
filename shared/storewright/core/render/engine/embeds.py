"""`{{embed}}`, and the embeds of rich text."""

from functools import partial

from storewright.content.templates.embeds import embed_of
from storewright.content.templates.sanitize import clean_html
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.state import PageState
from storewright.core.render.players import player, with_players
from storewright.core.render.values import Markup, UnusableValueError, text_of


def _word(page: PageState, key: str) -> str:
    return page.site.word(page.locale, f"embed.{key}")


def _address_in(value: object) -> str:
    """An address is given as it is, or as the value of a file or image field."""
    return text_of(value.get("src") if isinstance(value, dict) else value)


async def embed(call: Invocation) -> Markup | None:
    if not (address := _address_in(call.arguments[0])):
        return None
    if (found := embed_of(address)) is None:
        raise UnusableValueError("needs a YouTube, Vimeo or map address, or an audio or video file")
    title = text_of(call.options.get("title"))
    return Markup(player(found, partial(_word, call.page), title, _address_in(call.options.get("poster"))))


def shown_rich_text(page: PageState, source: str) -> str:
    return with_players(clean_html(source), partial(_word, page))
