"""The routes behind the check of a store's languages."""

import asyncio
from collections.abc import Callable
from functools import partial

from storewright.api.contracts import translations as routes
from storewright.api.contracts.route import StoreBody
from storewright.api.contracts.translations import (
    BuiltInWords,
    OutdatedTranslation,
    TranslationSources,
    TranslationSourcesBody,
)
from storewright.content.documents.paths import DocPath
from storewright.content.review.outdated import Version, translated_from
from storewright.content.review.texts import SETTINGS_WITH_TEXTS, Texts, all_texts, setting_texts
from storewright.content.words.table import all_words
from storewright.core.calls import Call, implements
from storewright.core.journal.reading import recent_revisions, time_of
from storewright.core.space import View
from storewright.jsontext import Json

_REVISIONS_SEARCHED = 200
_REVISIONS_AT_ONCE = 50
_ENTRIES_AT_ONCE = 10


@implements(routes.READ_SOURCES)
async def read_sources(call: Call, body: TranslationSourcesBody) -> TranslationSources:
    edition = await call.edition(body)
    default, *others = await edition.locales()
    slots = asyncio.Semaphore(_ENTRIES_AT_ONCE)

    async def outdated(text: str) -> list[OutdatedTranslation]:
        async with slots:
            path = await edition.path(text)
            found = await _sources(edition.only(()), path, default, others)
        return [{"path": text, "locale": locale, "sources": each} for locale, each in found.items() if each]

    return {
        "outdated": [each for found in await asyncio.gather(*map(outdated, body.paths)) for each in found]
    }


async def _sources(view: View, path: DocPath, default: str, others: list[str]) -> dict[str, dict[str, str]]:
    document = await view.document(path)
    if document is None or document["rev"] == 1 or not (path.is_content or path in SETTINGS_WITH_TEXTS):
        return {}

    def texts_in(locale: str) -> Callable[[Json], Texts]:
        return all_texts if path.is_content else partial(setting_texts, path, locale=locale, default=default)

    originals = await _versions(view, path, texts_in(default))
    found = {}
    for locale in others:
        translations = await _versions(
            view, path.in_locale(locale) if path.is_content else path, texts_in(locale)
        )
        if originals and translations:
            found[locale] = translated_from(originals, translations)
    return found


async def _versions(view: View, path: DocPath, texts_of: Callable[[Json], Texts]) -> list[Version]:
    """The document's last revisions, newest first. A deletion that was undone is no break in them."""
    if await view.document(path) is None:
        return []
    return [
        Version(await time_of(view, revision), revision["changeId"], texts_of(revision["values"]))
        async for revision in recent_revisions(view, path, _REVISIONS_SEARCHED, _REVISIONS_AT_ONCE)
        if revision["values"] is not None
    ]


@implements(routes.READ_BUILT_IN)
async def read_built_in(call: Call, body: StoreBody) -> BuiltInWords:
    return {"words": all_words("en")}
