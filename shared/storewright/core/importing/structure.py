"""Gives a store the fields, collection, templates and menu link that an import needs. It replaces nothing."""

from collections.abc import Sequence
from typing import cast

from storewright.api.contracts.importing import ImportedLink, WantedCollection
from storewright.content.documents.paths import LAYOUT_PATH, REGISTRY, WEB_SETTINGS, DocPath
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import Category, rows_of
from storewright.content.words.table import is_shipped
from storewright.core.commits.draft import Draft
from storewright.core.documents.staging import stage_edit
from storewright.core.importing.menu import stage_menu
from storewright.core.lookahead import looking_ahead
from storewright.core.space import View
from storewright.core.starters.kit import ENTRY_CARD, fitted_to, kit_document
from storewright.core.starters.texts import texts_in
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key

# After the links that a starter puts first, and before "About" and "Contact".
_MENU_ORDER = 50
_NAMED_BY_KIT = ("products", "articles", "posts")


def structure_keys(view: View, collections: Sequence[WantedCollection]) -> list[Key]:
    """The records that say whether the store has the structure already."""
    paths = [DocPath(folder, each.key) for each in collections for folder in ("schemas", "templates/web")]
    return list(map(view.space.document, paths))


async def staged_structure(
    draft: Draft, collections: Sequence[WantedCollection], menu: Sequence[ImportedLink]
) -> dict[DocPath, Json | None]:
    """The documents to save. It reads through the draft, and leaves it as it is."""

    async def stage_all(documents: DocumentStore) -> dict[DocPath, Json | None]:
        trial = draft.over(documents)
        for wanted in collections:
            await _Structure(trial, wanted).stage()
        if menu:
            await stage_menu(trial, menu)
        await trial.prepare(trial.changed)
        return trial.changed

    return await looking_ahead(draft, stage_all)


async def assume_structure(trial: Draft, collections: Sequence[WantedCollection]) -> None:
    """Shows the structure in a dry run's draft."""
    for wanted in collections:
        await _Structure(trial, wanted).stage()


def _with_members(field: Json, wanted: Json) -> Json:
    """A list of objects, such as the variants, with the members that the import needs as well."""
    members = (field.get("of") or {}).get("fields")
    if not members:
        return field
    keys = {member["key"] for member in members}
    missing = [each for each in (wanted.get("of") or {}).get("fields", []) if each.get("key") not in keys]
    return field | {"of": field["of"] | {"fields": members + missing}}


@frozen
class _Structure:
    draft: Draft
    wanted: WantedCollection

    async def stage(self) -> None:
        wanted = self.wanted
        key = wanted.key
        await self._add_fields()
        if key == PAGES:
            return
        is_new = await self._register()
        if not wanted.shown_as:
            return
        has_new_template = await self._add_from_kit("templates/web/{}")
        may_design = self.draft.change.caller.can("templates.write")
        if is_new and may_design:
            await self._add_index()
            await self._link_from_menu()
        elif not has_new_template:
            return
        await self._add_from_kit(ENTRY_CARD)

    async def _add_from_kit(self, pattern: str) -> bool:
        """Creates a document of the kit, for this collection. Its key takes the place of `{}` in the path."""
        key = self.wanted.key
        shown_as = self.wanted.shown_as
        values = kit_document(pattern.format(shown_as), await self.draft.default_locale())
        values["html"] = values["html"].replace(f'"{shown_as}"', f'"{key}"')
        return await self._create(pattern.format(key), fitted_to(await self._values(LAYOUT_PATH), values))

    async def _add_index(self) -> None:
        """Gives the collection the page that lists it. A page that the store has stays as it is."""
        key = self.wanted.key
        if not self.wanted.has_own_index:
            default, *others = await self.draft.locales()
            if await self._values(f"{default}/{PAGES}/{key}") is not None:
                return
            is_named_by_kit = key in _NAMED_BY_KIT
            for locale in (default, *filter(is_shipped, others if is_named_by_kit else ())):
                title = texts_in(locale)[key] if is_named_by_kit else key.capitalize()
                await self._create(f"{locale}/{PAGES}/{key}", {"title": title})
        await self._add_from_kit(f"templates/web/general/{PAGES}/{{}}")

    async def _link_from_menu(self) -> None:
        key = self.wanted.key
        nav = (await self._values(str(WEB_SETTINGS)) or {}).get("nav") or {}
        if not isinstance(nav, dict) or key in nav:
            return
        links = [row for row in nav.values() if isinstance(row, dict)]
        if not any(row.get("page") == key or row.get("href") == f"/{self.wanted.route}" for row in links):
            await self._write(str(WEB_SETTINGS), {"nav": nav | {key: {"page": key, "order": _MENU_ORDER}}})

    async def _add_fields(self) -> None:
        name = f"schemas/{self.wanted.key}"
        schema = await self._values(name) or {}
        fields = schema.get("fields", [])
        keys = {field["key"] for field in fields}
        missing = [field for field in self.wanted.fields if field.get("key") not in keys]
        wanted = {field.get("key"): field for field in self.wanted.fields}
        fuller = [_with_members(field, wanted.get(field["key"], {})) for field in fields]
        may_change = not schema.get("locked") and self.draft.change.caller.can("schemas.write")
        if not schema or ((missing or fuller != fields) and may_change):
            await self._write(name, schema | {"fields": fuller + missing})

    async def _register(self) -> bool:
        """Enters the collection and its categories in the registry. Tells whether the collection is new."""
        wanted = self.wanted
        key = wanted.key
        registry = await self.draft.values(REGISTRY) or {}
        rows = {row["key"]: row for row in rows_of(registry)}
        is_new = key not in rows
        if is_new:
            rows[key] = {"key": key, "label": key}
            if wanted.route:
                rows[key]["route"] = wanted.route
        known = rows[key].get("categories") or []
        known_keys = {category["key"] for category in known}
        added = [
            cast(Category, dict(each)) for each in wanted.categories if each.get("key") not in known_keys
        ]
        taken = set(wanted.taken)
        locales = await self.draft.locales()
        for category in added:
            # A category and an entry share their collection's addresses.
            slugs = [self.draft.space.slug(locale, key, str(category.get("key"))) for locale in locales]
            if any(await self.draft.fetch(slugs)) or category.get("key") in taken:
                category["segments"] = dict.fromkeys(locales, f"category-{category['key']}")
        if added:
            rows[key] = {**rows[key], "categories": known + added}
        if is_new or added:
            await self._write(str(REGISTRY), registry | {"collections": list(rows.values())})
        return is_new

    async def _create(self, name: str, values: Json) -> bool:
        """Creates the document. Gives False if there is one already."""
        if await self._values(name) is not None:
            return False
        await self._write(name, values)
        return True

    async def _values(self, name: str) -> Json | None:
        return await self.draft.values(await self.draft.path(name))

    async def _write(self, name: str, values: Json) -> None:
        path = await self.draft.path(name)
        await stage_edit(self.draft, path, lambda path, start, warnings: start | values, [])
