"""Gives a store the fields, collection and templates that an import needs, and replaces none that it has."""

from collections.abc import Sequence
from typing import cast

from storewright.api.contracts.importing import WantedCollection
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import Category, rows_of
from storewright.core.commits.draft import Draft
from storewright.core.documents.staging import stage_edit
from storewright.core.lookahead import looking_ahead
from storewright.core.space import View
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key

_CSS = """.imported {
  max-width: var(--width-prose);
  margin: var(--space-2xl) auto;
  padding: 0 var(--space-md);
  overflow-wrap: anywhere;
}
.imported > * + *, .imported :is(p, h2, h3, figure, blockquote, table, pre), li + li {
  margin-top: var(--space-md);
}
img { max-width: 100%; height: auto; }
pre { overflow-x: auto; }
figure { margin-inline: 0; }"""
_INDEX = """<section class="imported">
  <h1>{{#if @category}}{{@category.label}}{{else}}{{title}}{{/if}}</h1>
  <ul>{{#list "KEY" ORDER limit=24 paged=true}}<li><a href="{{@url}}">{{title}}</a></li>{{/list}}</ul>
  {{#if @paging.next}}<a href="{{@paging.next}}">More</a>{{/if}}
</section>"""


def structure_keys(view: View, collections: Sequence[WantedCollection]) -> list[Key]:
    """The records that say whether the store has the structure already."""
    paths = [DocPath(folder, each.key) for each in collections for folder in ("schemas", "templates/web")]
    return list(map(view.space.document, paths))


async def staged_structure(
    draft: Draft, collections: Sequence[WantedCollection]
) -> dict[DocPath, Json | None]:
    """The documents to save. It reads through the draft, and leaves it as it is."""

    async def stage_all(documents: DocumentStore) -> dict[DocPath, Json | None]:
        trial = draft.over(documents)
        for wanted in collections:
            await _Structure(trial, wanted, is_dry=False).stage()
        await trial.prepare(trial.changed)
        return trial.changed

    return await looking_ahead(draft, stage_all)


async def assume_structure(trial: Draft, collections: Sequence[WantedCollection]) -> None:
    """Shows the structure in a dry run's draft."""
    for wanted in collections:
        await _Structure(trial, wanted, is_dry=True).stage()


@frozen
class _Structure:
    draft: Draft
    wanted: WantedCollection
    # A dry run only judges its entries against it, and so needs no designer.
    is_dry: bool

    async def stage(self) -> None:
        wanted = self.wanted
        key = wanted.key
        await self._add_fields()
        if key == PAGES:
            return
        is_new = await self._register()
        if not wanted.template:
            return
        if not await self._create(f"templates/web/{key}", {"html": wanted.template, "css": _CSS}):
            return
        if not is_new or not wanted.index_order:
            return
        locale = await self.draft.default_locale()
        if await self._create(f"{locale}/{PAGES}/{key}", {"title": key.capitalize()}):
            html = _INDEX.replace("ORDER", f'order="{wanted.index_order}"').replace("KEY", key)
            await self._create(f"templates/web/general/pages/{key}", {"html": html, "css": _CSS})

    async def _add_fields(self) -> None:
        name = f"schemas/{self.wanted.key}"
        schema = await self._values(name) or {}
        fields = schema.get("fields", [])
        keys = {field["key"] for field in fields}
        missing = [field for field in self.wanted.fields if field.get("key") not in keys]
        may_change = not schema.get("locked") and self.draft.change.caller.can("schemas.write")
        if not schema or (missing and may_change):
            await self._write(name, schema | {"fields": fields + missing})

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
        for category in added:
            # A category and an entry share their collection's addresses.
            if category.get("key") in taken:
                category["segments"] = dict.fromkeys(
                    await self.draft.locales(), f"category-{category['key']}"
                )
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
        if self.is_dry:
            self.draft.changed[path] = values
        else:
            await stage_edit(self.draft, path, lambda path, start, warnings: start | values, [])
