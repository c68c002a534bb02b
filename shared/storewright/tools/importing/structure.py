"""Gives a store the fields, collection and templates that an import needs, and replaces none that it has."""

from dataclasses import replace

from storewright.content.importing.plan import Collection, Plan
from storewright.tools.data_collections import RegisterCollection, register_collection
from storewright.tools.tool import ToolContext

ORIGIN = "importedFrom"
_CSS = """.imported { max-width: var(--width-prose); margin: var(--space-2xl) auto; padding: 0 var(--space-md); overflow-wrap: anywhere; }
.imported > * + *, .imported :is(p, h2, h3, figure, blockquote, table, pre), li + li { margin-top: var(--space-md); }
img { max-width: 100%; height: auto; }
pre { overflow-x: auto; }
figure { margin-inline: 0; }"""
_INDEX = """<section class="imported">
  <h1>{{#if @category}}{{@category.label}}{{else}}{{title}}{{/if}}</h1>
  <ul>{{#list "KEY" ORDER limit=24 paged=true}}<li><a href="{{@url}}">{{title}}</a></li>{{/list}}</ul>
  {{#if @paging.next}}<a href="{{@paging.next}}">More</a>{{/if}}
</section>"""


async def prepare(ctx: ToolContext, plan: Plan, wanted: Collection, locales: list[str]) -> None:
    store, key, locale = ctx.store, wanted.key, locales[0]
    schema = (await store.find(f"schemas/{key}") or {}).get("values", {})
    keys = {field["key"] for field in schema.get("fields", [])}
    missing = [field for field in wanted.fields if field["key"] not in keys]
    if not schema or (missing and not schema.get("locked") and ctx.caller.can("schemas.write")):
        await store.merge(f"schemas/{key}", {"fields": [*schema.get("fields", []), *missing]})
    if key == "pages":
        return
    row = next((each for each in await store.collections() if each["key"] == key), {})
    known = row.get("categories") or []
    slugs = {item.id for item in plan.items if item.collection == key}
    # A category and an entry share their collection's addresses.
    added = [
        each
        | ({"segments": dict.fromkeys(locales, f"category-{each['key']}")} if each["key"] in slugs else {})
        for each in wanted.categories
        if all(each["key"] != other["key"] for other in known)
    ]
    if not row or added:
        asked = {"key": key, "route": None if row else wanted.route, "categories": known + added or None}
        await register_collection.run(replace(ctx, turn=None), RegisterCollection.parse(asked))
    if not wanted.template or await store.find(f"templates/web/{key}"):
        return
    await store.merge(f"templates/web/{key}", {"html": wanted.template, "css": _CSS})
    if (
        not row
        and not await store.find(f"{locale}/pages/{key}")
        and all(item.id != key for item in plan.items)
    ):
        order = 'order="date desc"' if plan.format == "wordpress" else 'order="title"'
        await store.merge(f"{locale}/pages/{key}", {"title": key.capitalize()})
        html = _INDEX.replace("ORDER", order).replace("KEY", key)
        await store.merge(f"templates/web/general/pages/{key}", {"html": html, "css": _CSS})
