"""Tools for the collection registry's rows and their categories."""

import re
from collections import Counter

from pydantic import Field

from storewright.ai.tools.kit.rewrite import rewrite
from storewright.ai.tools.kit.tool import ToolContext, TurnFacts, tool
from storewright.api.shapes import Shape
from storewright.content.documents.paths import REGISTRY, check_collection_key
from storewright.content.fields.declarations import with_built_ins
from storewright.errors import ApiError
from storewright.jsontext import Json

_CATEGORY = "seo.category"


class Category(Shape):
    key: str = Field(description="What entries hold in seo.category.")
    label: str | None = None
    labels: dict[str, str] | None = Field(default=None, description="By locale.")
    segments: dict[str, str] | None = Field(
        default=None, description="Its URL segment by locale, if not the key."
    )


class RegisterCollection(Shape):
    key: str = Field(description='Such as "team".')
    label: str | None = None
    route: str | None = Field(
        default=None, description='Gives each entry a page at /{route}/{slug}. "" removes the pages.'
    )
    columns: list[str] | None = Field(default=None, description="The keys that an admin's listing shows.")
    reorder: bool | None = Field(default=None, description="Whether people order the entries by hand.")
    groups: list[str] | None = Field(default=None, description="Ids from writeDataGroups.")
    categories: list[Category] | None = Field(default=None, description="The whole list.")
    confirm_remove: bool = Field(
        default=False, description="The person agreed to remove categories or segments."
    )
    force: bool = Field(default=False, description="Even categories that entries still use.")


@tool("listCollections", "read")
async def list_collections(ctx: ToolContext, args: Shape) -> Json:
    """The store's locales, groups and registered collections, each with its settings and number of
    documents."""
    registry = await ctx.store.show(str(REGISTRY)) or {}
    root = await ctx.store.read(f"store/{ctx.store.store_id}")
    ctx.store.shown.keys(root["path"], root["rev"], ["locales"])
    locales, rows = root["values"]["locales"], registry.get("collections", [])
    folders = {row["key"]: f"{locales[0]}/{row['key']}" for row in rows}
    counts = (await ctx.store.ask("/admin/counts", paths=list(folders.values())))["counts"]
    listed = {
        "locales": locales,
        "collections": [row | {"count": counts[folders[row["key"]]]} for row in rows],
    }
    return listed | ({"groups": registry["groups"]} if registry.get("groups") else {})


@tool("registerCollection", "write", "schemas.write", rehearsable=True, subject=("key",))
async def register_collection(ctx: ToolContext, args: RegisterCollection) -> Json:
    """Add a collection to the registry, or change the given settings of one that is there. Its entries
    have pages only if it has a route."""
    check_collection_key(args.key)
    given = args.model_dump(exclude_none=True, exclude={"confirm_remove", "force"})
    given |= {"route": args.route.strip("/")} if args.route else {}
    agreed: Json = {}
    if args.categories is not None:
        root, rows = await ctx.store.root(), await ctx.store.collections()
        _check_locales(args.categories, root["locales"])
        agreed = _removal(next((row for row in rows if row["key"] == args.key), {}), given)
        if agreed and (question := await _question(ctx, args, agreed, root["locales"])):
            return question

    def with_row(registry: Json) -> Json:
        rows = {row["key"]: row for row in registry.get("collections", [])}
        row = rows.get(args.key, {"key": args.key, "label": args.key})
        if _removal(row, given) not in ({}, agreed):
            raise ApiError("conflict", "Someone just changed these categories. Call listCollections again.")
        rows[args.key] = {key: value for key, value in (row | given).items() if value not in ("", [])}
        return {"collections": list(rows.values())}

    warning = await _undeclared(ctx, args)
    written = await rewrite(ctx, str(REGISTRY), with_row, unless_in_use=not args.force)
    warning = " ".join(filter(None, (warning, unexpected_warning(written))))
    return {"key": args.key, **written, **agreed} | ({"warning": warning} if warning else {})


def unexpected_warning(written: Json) -> str:
    """Takes out the core's warning, less the shortened lists, which these tools replace on purpose."""
    return re.sub(r"Shortened .*?\.(?: |$)", "", written.pop("warning", "")).strip()


def _check_locales(categories: list[Category], locales: list[str]) -> None:
    for category in categories:
        if unknown := sorted({*(category.labels or ()), *(category.segments or ())} - set(locales)):
            raise ApiError(
                "invalid",
                f'The category "{category.key}" names "{unknown[0]}". The locales are {", ".join(locales)}.',
            )


def _removal(row: Json, given: Json) -> Json:
    """The stored categories and segments that this call leaves out; empty if there are none."""
    if "categories" not in given:
        return {}
    stored, kept = row.get("categories") or [], {each["key"]: each for each in given["categories"]}
    removed = [category["key"] for category in stored if category["key"] not in kept]
    segments = [
        {"category": category["key"], "locale": locale, "segment": segment}
        for category in stored
        for locale, segment in (category.get("segments") or {}).items()
        if category["key"] in kept and locale not in kept[category["key"]].get("segments", {})
    ]
    if segments:
        return {"removed": removed, "removedSegments": segments}
    return {"removed": removed} if removed else {}


async def _question(ctx: ToolContext, args: RegisterCollection, removal: Json, locales: list[str]) -> Json:
    """What to put to the person; empty if the removal may go ahead."""
    in_use = await _uses(ctx, args.key, removal["removed"], locales)
    if not args.confirm_remove or (ctx.turn and not _is_confirmed(ctx.turn, args.key, removal)):
        message = (
            "Nothing was saved: this would remove categories or segments, and their addresses. Tell the "
            'person and wait for their answer. If they agree, repeat the call with "confirmRemove": true. '
            "To keep them, include them in the list."
        )
        asked = {"needsConfirmation": True, "key": args.key, **removal} | (
            {"inUse": in_use} if in_use else {}
        )
        return {"ok": False, "error": "needs_confirmation", "message": message, **asked}
    if in_use and not args.force:
        message = (
            f"Nothing was saved: entries still have these in {_CATEGORY}; see inUse. Move them first, "
            'or add "force": true to leave them without a category.'
        )
        return {"ok": False, "error": "conflict", "message": message, "key": args.key, "inUse": in_use}
    return {}


def _is_confirmed(turn: TurnFacts, key: str, removal: Json) -> bool:
    """Whether the person has spoken since this removal from the collection `key` was put to them."""
    asked = False
    confirmed = False
    for exchanges in turn.exchanges_by_message():
        if asked:
            confirmed = True
        for name, _, result in exchanges:
            if name != register_collection.name or result.get("key") != key:
                continue
            is_same = all(result.get(part) == removal.get(part) for part in ("removed", "removedSegments"))
            if result.get("ok"):
                asked = False
                confirmed = False
            elif result.get("needsConfirmation") and is_same:
                asked = True
    return confirmed


async def _uses(ctx: ToolContext, collection: str, categories: list[str], locales: list[str]) -> Json:
    """How many entries carry each category: {category: {locale: count}}."""
    uses: dict[str, Counter[str]] = {}
    where = {_CATEGORY: {"in": categories}}
    for locale in locales if categories else ():
        async for document in ctx.store.everything_in(
            f"{locale}/{collection}", where=where, fields=[_CATEGORY]
        ):
            uses.setdefault(document["values"][_CATEGORY], Counter())[locale] += 1
    return {category: dict(counts) for category, counts in uses.items()}


async def _undeclared(ctx: ToolContext, args: RegisterCollection) -> str:
    if not args.columns and not args.reorder:
        return ""
    schema = await ctx.store.find(f"schemas/{args.key}")
    if schema is None:
        return ""
    declared = {field["key"] for field in with_built_ins(schema["values"]["fields"])}
    notes = []
    if unknown := [column for column in args.columns or () if column.partition(".")[0] not in declared]:
        notes.append(f"These columns are not in the schema: {', '.join(unknown)}.")
    if args.reorder and "order" not in declared:
        notes.append('Add {"key": "order", "kind": "number", "general": true} to the schema.')
    return " ".join(notes)
