"""The Content scope's reads."""

import asyncio
from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field

from storewright.ai.tools.kit.parts import split_text
from storewright.ai.tools.scopes.documents import open_rich_text
from storewright.ai.tools.scopes.entries import Entry, find_entry, require_collection
from storewright.ai.tools.scopes.site_reads import paged
from storewright.ai.tools.scopes.snapshots import ContentSnapshot
from storewright.ai.tools.scopes.workbench import Workbench, scope_tool
from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.content.documents.keys import pick
from storewright.content.documents.readings import REST, WHOLE
from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import BUILT_IN_FIELDS, SCHEMA_STAMP
from storewright.content.fields.kinds import kind_of
from storewright.content.routing.addresses import slug_of
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.content.templates.nodes.tree import ROOT
from storewright.jsontext import Json, same, size_of

DocumentId = Annotated[
    str, Field(max_length=400, description='As listed; put a locale first, as "fr/…", for another.')
]
Status = Literal["draft", "published", "unpublished", "scheduled"]
_LISTED = ["title", "slug", "status", "authorUserId"]
_MAX_FIELD_BYTES = 15_000


class Table(Shape):
    table_id: str = Field(max_length=100, description="A collection's id.")


class ListEntries(Table):
    status: Status | None = None
    author_user_id: str | None = None
    limit: int = Field(default=25, ge=1, le=200)
    offset: int = Field(default=0, ge=0)


class OneEntry(Shape):
    document_id: DocumentId


class Search(Shape):
    query: str = Field(max_length=300)
    limit: int = Field(default=25, ge=1, le=100)


class ListMedia(Shape):
    query: str = ""
    mime_type: str = Field(default="", description='Such as "image/".')
    limit: int = Field(default=25, ge=1, le=100)


class EntryRef(Shape):
    type: Literal["collectionEntry"] = "collectionEntry"
    id: DocumentId


class OpenEntry(Shape):
    document: EntryRef


class ReadEntry(OpenEntry):
    field_id: str | None = Field(default=None, description="Default: its first rich-text field.")
    part: int | None = Field(default=None, ge=1)


def _on_screen(bench: Workbench, entry: Entry) -> Json:
    """The entry's values, with what the editor shows of it laid over them."""
    snapshot = ContentSnapshot.parse(bench.ctx.editor)
    shown = snapshot.active_document
    if not shown or (shown.table_id, shown.id.rpartition("/")[2]) != (entry.collection, entry.id):
        return entry.values
    if snapshot.locale not in (None, entry.locale):
        return entry.values
    return (
        entry.values | shown.fields | shown.model_dump(include={"title", "slug", "status"}, exclude_none=True)
    )


async def show_entry(bench: Workbench, entry: Entry, keys: Collection[str] | None = None) -> None:
    """Notes that the result shows the entry as it is on the screen: all of it, or only these keys."""
    await bench.show(entry.path, [WHOLE] if keys is None else [REST, *keys])
    rev = await bench.rev(entry.path)
    if not rev:
        # Untranslated, it is shown in the default locale.
        default = f"{(await bench.locales())[0]}/{entry.name}"
        await bench.show(default, [WHOLE] if keys is None else [REST, *keys])
    others = [path for each in await bench.locales() if (path := f"{each}/{entry.name}") != entry.path]
    await asyncio.gather(*(bench.show(path, [REST]) for path in others))
    stored, seen = without_node_ids(entry.values), without_node_ids(_on_screen(bench, entry))
    unsaved = {key: value for key, value in seen.items() if not same(value, stored.get(key))}
    bench.ctx.store.shown.unsaved(
        entry.path, rev, {key: value for key, value in unsaved.items() if keys is None or key in keys}
    )


def _summary(bench: Workbench, entry: Entry) -> Json:
    values = _on_screen(bench, entry)
    named = {
        "id": entry.name,
        "tableId": entry.collection,
        "title": values.get("title"),
        "slug": slug_of(entry.id, values),
    }
    return named | {"status": values.get("status") or "published", "authorUserId": values.get("authorUserId")}


@scope_tool("content_list_collections", "read", browser=False)
async def list_collections(bench: Workbench, args: Shape) -> Json:
    """The collections, and how many entries each has."""
    snapshot, default = ContentSnapshot.parse(bench.ctx.editor), (await bench.locales())[0]
    rows = {row["key"]: row for row in await bench.collections()}
    counts = (await bench.ctx.store.ask("/admin/counts", paths=[f"{default}/{key}" for key in rows]))[
        "counts"
    ]
    labels = {key: row.get("label") for key, row in rows.items()}
    labels |= {each.id: each.label or labels.get(each.id) for each in snapshot.collections}
    return {
        "activeTableId": snapshot.active_table_id,
        "collections": [
            {"id": key, "slug": key, "label": label, "rowCount": counts.get(f"{default}/{key}", 0)}
            | {
                "kind": "postType" if key == "pages" or rows.get(key, {}).get("route") else "data",
                "primaryFieldId": "title",
            }
            for key, label in labels.items()
        ],
    }


@scope_tool("content_get_collection_schema", "read", browser=False)
async def get_collection_schema(bench: Workbench, args: Table) -> Json:
    """A collection's fields."""
    row, built_in = (
        await require_collection(bench, args.table_id),
        {field["key"] for field in BUILT_IN_FIELDS},
    )
    fields = [
        {"id": field["key"], "label": field.get("label") or field["key"], "type": field["kind"]}
        | {"required": bool(field.get("required")), "builtIn": field["key"] in built_in}
        | pick(dict(field), ("options", "general", "collection_ref", "fields", "of"))
        for field in await Entry("", args.table_id, "_", {}).fields(bench)
        if field["key"] != SCHEMA_STAMP
    ]
    await bench.show(f"schemas/{args.table_id}", ["fields"])
    return {"collection": {"id": row["key"], "slug": row["key"], "label": row.get("label"), "fields": fields}}


@scope_tool("content_list_documents", "read", browser=False)
async def list_documents(bench: Workbench, args: ListEntries) -> Json:
    """A collection's entries."""
    await require_collection(bench, args.table_id)
    locale, rows = await bench.locale(), {}
    sources: dict[str, Json] = {}
    for source in dict.fromkeys(((await bench.locales())[0], locale)):
        async for each in bench.listed(f"{source}/{args.table_id}", fields=_LISTED, editing=True):
            if each.get("entryStatus") == "deleted":
                continue
            inherited = {"status": each["entryStatus"]} if "entryStatus" in each else {}
            entry = Entry(locale, args.table_id, each["id"], each["values"] | inherited)
            rows[each["id"]] = _summary(bench, entry) | {"updatedAt": iso_time(each["updated"])}
            sources[entry.name] = each
    status = "draft" if args.status == "unpublished" else args.status
    found = [
        r
        for r in rows.values()
        if status in (None, r["status"]) and args.author_user_id in (None, r["authorUserId"])
    ]
    page = {"total": len(found), "offset": args.offset, "limit": args.limit}
    shown = found[args.offset : args.offset + args.limit]
    for source_document in (sources[row["id"]] for row in shown):
        bench.ctx.store.shown.part(source_document["path"], source_document["rev"], _LISTED)
    return page | {"documents": shown}


@scope_tool("content_get_document", "read", browser=False)
async def get_document(bench: Workbench, args: OneEntry) -> Json:
    """An entry's fields. Read a long rich text with content_read_document."""
    entry = await find_entry(bench, args.document_id)
    values = without_node_ids(_on_screen(bench, entry))
    long = [key for key, value in values.items() if size_of(value) > _MAX_FIELD_BYTES]
    await show_entry(bench, entry, values.keys() - long if long else None)
    document = _summary(bench, entry) | {"path": entry.path, "rev": await bench.rev(entry.path)}
    document |= {"fields": {key: value for key, value in values.items() if key not in long}}
    return {"document": document | ({"omitted": long} if long else {})}


@scope_tool("content_search_documents", "read", browser=False, subject=("query",))
async def search_documents(bench: Workbench, args: Search) -> Json:
    """Search the titles and bodies of every collection."""
    locales, locale = await bench.locales(), await bench.locale()
    results: list[Json] = []
    page: Json = {"cursor": None}
    while "cursor" in page and len(results) < args.limit:
        limit = min(50, args.limit - len(results))
        page = await bench.ctx.store.ask(
            "/admin/search", query=args.query, limit=limit, cursor=page["cursor"]
        )
        for hit in page["results"]:
            entry = await find_entry(bench, hit["path"])
            await show_entry(bench, entry, _LISTED)
            name = entry.name if entry.locale == locale or not locales[1:] else entry.path
            results.append(
                _summary(bench, entry) | {"id": name, "locale": entry.locale, "excerpt": hit["excerpt"]}
            )
    return {"query": args.query, "results": results}


@scope_tool("content_list_users", "read", "members.manage", browser=False)
async def list_users(bench: Workbench, args: Shape) -> Json:
    """The store's members."""
    members = (await bench.ctx.store.ask("/admin/members"))["members"]
    return {
        "users": [{"id": m["subject"], "displayName": m["subject"], "roleSlug": m["role"]} for m in members]
    }


@scope_tool("content_list_media", "read", browser=False, subject=("query",))
async def list_media(bench: Workbench, args: ListMedia) -> Json:
    """The store's public files, by a part of their name. Put one in an image field as {"id": its id}."""
    media: list[Json] = []
    async for file in bench.ctx.store.each("/project/files/list", "files", limit=500):
        name, kind, image = file["path"].removeprefix("files/"), file["contentType"], file.get("image", {})
        if (
            composed(args.query).lower() in name.lower()
            and kind.startswith(args.mime_type)
            and "private" not in file
        ):
            row = {"id": file["path"], "filename": name, "publicPath": file["url"], "mimeType": kind}
            media.append(row | {side: image.get(side) for side in ("width", "height")})
    return {"total": len(media), "media": media[: args.limit]}


@scope_tool("content_read_document", "read")
async def read_document(bench: Workbench, args: ReadEntry) -> Json:
    """An entry's title and its rich text as HTML, with a uid on each node."""
    entry = await find_entry(bench, args.document.id)
    rich = [field["key"] for field in await entry.fields(bench) if kind_of(field).is_rich_text]
    result = {"document": {"type": "collectionEntry", "id": entry.name}, "title": entry.values.get("title")}
    await show_entry(bench, entry, ["title", *([args.field_id] if args.field_id else rich[:1])])
    if not rich and not args.field_id:
        return result | {"html": ""}
    document = await open_rich_text(bench, entry, args.field_id or rich[0])
    pieces = [{"html": piece} for piece in split_text(document.tree.annotated(document.prefix), 50_000)]
    return result | {
        "fieldId": args.field_id or rich[0],
        "rootNodeId": document.prefix + ROOT,
        **paged(pieces, args.part),
    }


@scope_tool("content_open_document", "read")
async def open_document(bench: Workbench, args: OpenEntry) -> Json:
    """Show an entry in the editor."""
    return {"document": {"type": "collectionEntry", "id": (await find_entry(bench, args.document.id)).name}}
