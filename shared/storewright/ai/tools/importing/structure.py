"""Gives a store the fields, collection and templates that an import needs, and replaces none that it has."""

from functools import partial

from storewright.ai.tools.kit.rewrite import rewrite
from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.seam import StoreClient
from storewright.content.documents.paths import REGISTRY
from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.plan import Collection, Plan
from storewright.content.routing.records import rows_of
from storewright.errors import ApiError
from storewright.jsontext import Json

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
    store = ctx.store
    key = wanted.key
    locale = locales[0]
    await rewrite(store, f"schemas/{key}", partial(_added_fields, ctx, wanted))
    if key == "pages":
        return
    was_registered = any(row["key"] == key for row in await store.collections())
    await rewrite(store, str(REGISTRY), partial(_registered, plan, wanted, locales))
    if not wanted.template:
        return
    if not await _create(store, f"templates/web/{key}", {"html": wanted.template, "css": _CSS}):
        return
    if was_registered or any(item.id == key for item in plan.items):
        return
    if await _create(store, f"{locale}/pages/{key}", {"title": key.capitalize()}):
        order = 'order="date desc"' if plan.format == "wordpress" else 'order="title"'
        html = _INDEX.replace("ORDER", order).replace("KEY", key)
        await _create(store, f"templates/web/general/pages/{key}", {"html": html, "css": _CSS})


def _added_fields(ctx: ToolContext, wanted: Collection, schema: Json) -> Json | None:
    """What to merge into the schema, or None if it stays as it is."""
    fields: list[FieldDeclaration] = schema.get("fields", [])
    keys = {field["key"] for field in fields}
    missing = [field for field in wanted.fields if field["key"] not in keys]
    if schema and (not missing or schema.get("locked") or not ctx.caller.can("schemas.write")):
        return None
    return {"fields": fields + missing}


def _registered(plan: Plan, wanted: Collection, locales: list[str], registry: Json) -> Json | None:
    """What to merge into the registry, or None if it has the collection and its categories."""
    key = wanted.key
    rows = {row["key"]: row for row in rows_of(registry)}
    is_new = key not in rows
    if is_new:
        rows[key] = {"key": key, "label": key}
        if wanted.route:
            rows[key]["route"] = wanted.route
    known = rows[key].get("categories") or []
    known_keys = {category["key"] for category in known}
    slugs = {item.id for item in plan.items if item.collection == key}
    added = [category.copy() for category in wanted.categories if category["key"] not in known_keys]
    for category in added:
        # A category and an entry share their collection's addresses.
        if category["key"] in slugs:
            category["segments"] = dict.fromkeys(locales, f"category-{category['key']}")
    if added:
        rows[key] = {**rows[key], "categories": known + added}
    if is_new or added:
        return {"collections": list(rows.values())}
    return None


async def _create(store: StoreClient, path: str, values: Json) -> bool:
    """Creates the document. Gives False if there is one already."""
    if await store.find(path):
        return False
    try:
        await store.merge(path, values, rev=0)
    except ApiError as error:
        if "currentRev" not in error.details:
            raise
        return False
    return True
