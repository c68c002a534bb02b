"""Feeds the check of a store's languages with its templates, entries and their history."""

import asyncio
from collections.abc import Callable, Iterable

from storewright.ai.tools.review.survey import documents_in
from storewright.api.contracts.translations import MAX_PATHS, READ_BUILT_IN, READ_SOURCES
from storewright.api.seam import StoreClient
from storewright.content.documents.paths import DocPath
from storewright.content.review.languages import LanguageCheck, TakenAsNames
from storewright.content.review.outline import Finding, Outline, ReviewedEntry
from storewright.content.review.texts import SETTINGS_WITH_TEXTS

_NAME_FIELDS = 20


class LanguageReview:
    """Call `start`, then `family` for each entry, then `conclude`."""

    def __init__(
        self, store: StoreClient, outline: Outline, report: Callable[[Iterable[Finding]], None]
    ) -> None:
        self._store = store
        self._check = LanguageCheck(outline)
        self._report = report
        # The translated entries whose history has yet to be asked for, by their originals' paths.
        self._waiting: dict[str, dict[str, ReviewedEntry]] = {}

    async def start(self) -> None:
        for folder in ("elements", "templates/web", "templates/store"):
            async for path, values in documents_in(self._store, folder):
                self._report(await asyncio.to_thread(list, self._check.template(path, values)))

    async def family(self, entries: list[ReviewedEntry]) -> None:
        self._report(self._check.family(entries))
        shown = {entry.path.locale: entry for entry in entries if entry.values.get("status") != "draft"}
        if len(shown) > 1 and (original := shown.get(self._check.default)):
            self._waiting[str(original.path)] = shown
        if len(self._waiting) == MAX_PATHS:
            await self._ask_history()

    async def _ask_history(self) -> None:
        for each in (await self._store.call(READ_SOURCES, paths=list(self._waiting)))["outdated"]:
            family = self._waiting[each["path"]]
            if translation := family.get(each["locale"]):
                self._report(
                    self._check.outdated_entry(family[self._check.default], translation, each["sources"])
                )
        self._waiting.clear()

    async def conclude(self) -> None:
        await self._ask_history()
        settings = await self._store.call(READ_SOURCES, paths=list(map(str, SETTINGS_WITH_TEXTS)))
        for each in settings["outdated"]:
            self._report(
                self._check.outdated_setting(DocPath.stored(each["path"]), each["locale"], each["sources"])
            )
        self._report(self._check.conclude((await self._store.call(READ_BUILT_IN))["words"]))

    def taken_as_names(self, path: str) -> list[TakenAsNames]:
        """Those in or around `path`, which may be empty, a locale, a folder or a document."""
        folder = "/".join(path.strip("/").split("/")[:2])
        found = self._check.taken_as_names()
        return [each for each in found if not folder or f"{each['path']}/".startswith(f"{folder}/")][
            :_NAME_FIELDS
        ]
