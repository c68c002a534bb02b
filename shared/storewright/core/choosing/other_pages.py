"""Which live pages, besides the chosen ones, would change with something that a publish takes along."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from storewright.content.comparison.headlines import title_in
from storewright.content.comparison.vocabulary import in_words, listed
from storewright.content.documents.paths import LAYOUT_PATH, DocPath
from storewright.content.documents.status import is_visible
from storewright.content.guards.links import MARKUP_FOLDERS
from storewright.content.guards.settings_used import SettingKey, settings_named_by
from storewright.content.guards.uses import thing_at
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.catalogue.tables import values_of
from storewright.core.catalogue.uses import folders, paths_in
from storewright.core.commits.users_of import UnsavedWrites, Uses
from storewright.core.space import View

_NAMED = 3


class OtherPages:
    """`chosen` holds the families of what is being published, which is meant to change."""

    def __init__(self, live: View, chosen: Collection[str]) -> None:
        self._live = live
        self._db = catalogue_of(live).db
        self._chosen = chosen

    async def using(self, path: DocPath, key: SettingKey | None = None) -> str:
        """The first few in words, or empty if there are none. With `key`, those that use that setting."""
        if key is None and path.folder in ("store", "setup"):
            return await self._in_words(self._entries())
        uses = Uses(self._live, await self._live.routing(), UnsavedWrites())
        pending = [path] if key is None else list(self._naming.get(key, ()))
        seen = set(pending)
        entries: list[Iterator[DocPath]] = []
        while pending:
            user = pending.pop()
            if user.family in self._chosen:
                continue
            if str(user) == LAYOUT_PATH or user.folder == "setup":
                return await self._in_words(self._entries())
            if thing := thing_at(user):
                users = [each for each in await uses.users_of(thing) if each not in seen]
                seen.update(users)
                entries.append(each for each in users if each.is_content)
                pending += [each for each in users if not each.is_content]
        return await self._in_words(entry for some in entries for entry in some)

    @cached_property
    def _naming(self) -> dict[SettingKey, list[DocPath]]:
        naming = defaultdict(list)
        for folder in (*MARKUP_FOLDERS, "setup"):
            for path in paths_in(self._db, folder):
                for key in settings_named_by(values_of(self._db, path)):
                    naming[key].append(path)
        return naming

    def _entries(self) -> Iterator[DocPath]:
        content = [folder for folder in folders(self._db) if DocPath(folder, "").is_content]
        return (path for folder in content for path in paths_in(self._db, folder))

    async def _in_words(self, entries: Iterator[DocPath]) -> str:
        now = await self._live.now()
        titles: dict[str, str] = {}
        for path in entries:
            if path.family in self._chosen or path.family in titles:
                continue
            if (values := values_of(self._db, path)) is not None and is_visible(values, now):
                if len(titles) == _NAMED:
                    return listed([*titles.values(), "more pages"])
                titles[path.family] = f"“{title_in(values) or in_words(path.id)}”"
        return listed(list(titles.values())) if titles else ""
