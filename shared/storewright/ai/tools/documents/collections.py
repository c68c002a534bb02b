"""Tools for the collection registry's rows and their categories."""

import re
from collections import Counter
from typing import TypedDict

from pydantic import Field

from storewright.ai.tools.kit.rewrite import rewrite
from storewright.ai.tools.kit.tool import Result, ToolContext, TurnFacts, tool
from storewright.api.contracts import documents
from storewright.api.contracts.route import Written
from storewright.api.shapes import Shape
from storewright.content.documents.paths import REGISTRY, check_collection_key
from storewright.content.fields.declarations import with_built_ins
from storewright.content.routing.records import RegistryRow, groups_of, rows_of
from storewright.errors import ApiError
from storewright.jsontext import Json

_CATEGORY = "seo.category"


class GivenCategory(Shape):
    key: str = Field(description="What entries hold in seo.category.")
    label: str | None = None
    labels: dict[str, str] | None = Field(default=None, description="By locale.")
    description: str | None = None
    descriptions: dict[str, str] | None = None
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
    categories: list[GivenCategory] | None = Field(default=None, description="The whole list.")
    filters: list[str] | None = None
    search: bool | None = None
    confirm_remove: bool = Field(
        default=False, description="The person agreed to remove categories or segments."
    )
    force: bool = Field(default=False, description="Even categories that entries still use.")


class _RemovedSegment(TypedDict):
    category: str
    locale: str
    segment: str


class _Removal(TypedDict, total=False):
    """The stored categories and segments that a call leaves out. It is empty if there are none."""

    removed: list[str]
    removedSegments: list[_RemovedSegment]


@tool("listCollections", "read")
async def list_collections(ctx: ToolContext, args: Shape) -> Result:
    """The store's locales, groups and registered collections, each with its settings and number of
    documents."""
    registry = await ctx.store.show(str(REGISTRY)) or {}
    root = await ctx.store.read(f"store/{ctx.store.store_id}")
    ctx.store.shown.keys(root["path"], root["rev"], ["locales"])
    locales = root["values"]["locales"]
    rows = rows_of(registry)
    folders = {row["key"]: f"{locales[0]}/{row['key']}" for row in rows}
    counts = (await ctx.store.call(documents.COUNT, paths=list(folders.values())))["counts"]
    listed: Result = {
        "locales": locales,
        "collections": [{**row, "count": counts[folders[row["key"]]]} for row in rows],
    }
    if groups := groups_of(registry):
        listed["groups"] = groups
    return listed


@tool("registerCollection", "write", "schemas.write", rehearsable=True, subject=("key",))
async def register_collection(ctx: ToolContext, args: RegisterCollection) -> Result:
    """Add a collection to the registry, or change the given settings of one that is there. Its entries
    have pages only if it has a route."""
    check_collection_key(args.key)
    given = args.model_dump(exclude_none=True, exclude={"confirm_remove", "force"})
    if args.route:
        given["route"] = args.route.strip("/")
    agreed: _Removal = {}
    if args.categories is not None:
        locales = (await ctx.store.root())["locales"]
        registry = await ctx.store.current(str(REGISTRY))
        _check_locales(args.categories, _row_in(registry["values"], args.key), locales)
        agreed = _removal(_row_in(registry["values"], args.key), args.categories)
        if agreed and (question := await _question(ctx, args, agreed, locales)):
            return question

    def with_row(registry: Json) -> Json:
        row = _row_in(registry, args.key)
        if _removal(row, args.categories) not in ({}, agreed):
            raise ApiError("conflict", "Someone just changed these categories. Call listCollections again.")
        changed = {key: value for key, value in {**row, **given}.items() if value not in ("", [])}
        rows = {each["key"]: dict(each) for each in rows_of(registry)}
        rows[args.key] = changed
        return {"collections": list(rows.values())}

    notes = await _undeclared(ctx, args)
    written = await rewrite(ctx.store, str(REGISTRY), with_row, unless_in_use=not args.force)
    warning = " ".join(filter(None, (notes, take_unexpected_warning(written))))
    result: Result = {"key": args.key, **written, **agreed}
    if warning:
        result["warning"] = warning
    return result


def take_unexpected_warning(written: Written) -> str:
    """Takes out the core's warning, less the shortened lists, which these tools replace on purpose."""
    return re.sub(r"Shortened .*?\.(?: |$)", "", written.pop("warning", "")).strip()


def _row_in(registry: Json, key: str) -> RegistryRow:
    """The collection's stored row, or else the one that it starts with."""
    for row in rows_of(registry):
        if row["key"] == key:
            return row
    return {"key": key, "label": key}


def _check_locales(categories: list[GivenCategory], row: RegistryRow, locales: list[str]) -> None:
    """Refuses a locale that the store lacks. A category keeps the texts of one that was removed."""
    stored = {
        (category["key"], locale)
        for category in row.get("categories") or []
        for texts in (category.get("labels"), category.get("descriptions"), category.get("segments"))
        for locale in texts or ()
    }
    for category in categories:
        named = {*(category.labels or ()), *(category.descriptions or ()), *(category.segments or ())}
        if unknown := sorted(each for each in named - set(locales) if (category.key, each) not in stored):
            raise ApiError(
                "invalid",
                f'The category "{category.key}" names "{unknown[0]}". The locales are {", ".join(locales)}.',
            )


def _removal(row: RegistryRow, given: list[GivenCategory] | None) -> _Removal:
    if given is None:
        return {}
    kept = {category.key: category.segments or {} for category in given}
    removed = []
    segments: list[_RemovedSegment] = []
    for category in row.get("categories") or []:
        key = category["key"]
        if key not in kept:
            removed.append(key)
            continue
        for locale, segment in (category.get("segments") or {}).items():
            if locale not in kept[key]:
                segments.append({"category": key, "locale": locale, "segment": segment})
    if segments:
        return {"removed": removed, "removedSegments": segments}
    return {"removed": removed} if removed else {}


async def _question(
    ctx: ToolContext, args: RegisterCollection, removal: _Removal, locales: list[str]
) -> Result:
    """What to put to the person; empty if the removal may go ahead."""
    in_use = await _uses(ctx, args.key, removal["removed"], locales)
    if not args.confirm_remove or (ctx.turn and not _is_confirmed(ctx.turn, args.key, removal)):
        message = (
            "Nothing was saved: this would remove categories or segments, and their addresses. Tell the "
            'person and wait for their answer. If they agree, repeat the call with "confirmRemove": true. '
            "To keep them, include them in the list."
        )
        asked: Result = {"needsConfirmation": True, "key": args.key, **removal}
        if in_use:
            asked["inUse"] = in_use
        return {"ok": False, "error": "needs_confirmation", "message": message, **asked}
    if in_use and not args.force:
        message = (
            f"Nothing was saved: entries still have these in {_CATEGORY}; see inUse. Move them first, "
            'or add "force": true to leave them without a category.'
        )
        return {"ok": False, "error": "conflict", "message": message, "key": args.key, "inUse": in_use}
    return {}


def _is_confirmed(turn: TurnFacts, key: str, removal: _Removal) -> bool:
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


async def _uses(
    ctx: ToolContext, collection: str, categories: list[str], locales: list[str]
) -> dict[str, dict[str, int]]:
    """How many entries carry each category: {category: {locale: count}}."""
    if not categories:
        return {}
    uses: dict[str, Counter[str]] = {}
    where = {_CATEGORY: {"in": categories}}
    for locale in locales:
        async for document in ctx.store.everything_in(
            f"{locale}/{collection}", where=where, fields=[_CATEGORY]
        ):
            uses.setdefault(document["values"][_CATEGORY], Counter())[locale] += 1
    return {category: dict(counts) for category, counts in uses.items()}


async def _undeclared(ctx: ToolContext, args: RegisterCollection) -> str:
    """Says what these settings need that the collection's schema lacks."""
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
