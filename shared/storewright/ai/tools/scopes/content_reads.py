"""The Content scope's reads."""

import asyncio
from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field

from storewright.ai.tools.kit.parts import split_text
from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import open_rich_text
from storewright.ai.tools.scopes.entries import ScopedEntry, find_entry, require_collection
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.ai.tools.scopes.site_reads import paged
from storewright.ai.tools.scopes.snapshots import ContentSnapshot
from storewright.api.contracts import documents
from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.content.documents.readings import REST, WHOLE
from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import BUILT_IN_FIELDS, SCHEMA_STAMP
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration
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


class OneTable(Shape):
    table_id: str = Field(max_length=100, description="A collection's id.")


class ListEntries(OneTable):
    status: Status | None = None
    author_user_id: str | None = None
    limit: int = Field(default=25, ge=1, le=200)
    offset: int = Field(default=0, ge=0)


class OneEntry(Shape):
    document_id: DocumentId


class SearchEntries(Shape):
    query: str = Field(max_length=300)
    limit: int = Field(default=25, ge=1, le=100)


class ListMedia(Shape):
    query: str = ""
    mime_type: str = Field(default="", description='Such as "image/".')
    limit: int = Field(default=25, ge=1, le=100)


class EntryRef(Shape):
    type: Literal["collectionEntry"] = "collectionEntry"
    id: DocumentId


class ShowEntry(Shape):
    document: EntryRef


class ReadEntry(ShowEntry):
    field_id: str | None = Field(default=None, description="Default: its first rich-text field.")
    part: int | None = Field(default=None, ge=1)


def _on_screen(buffer: DocumentBuffer, entry: ScopedEntry) -> Json:
    """The entry's values, with what the editor shows of it laid over them."""
    snapshot = ContentSnapshot.parse(buffer.ctx.editor)
    shown = snapshot.active_document
    if not shown or (shown.table_id, shown.id.rpartition("/")[2]) != (entry.collection, entry.id):
        return entry.values
    if snapshot.locale not in (None, entry.locale):
        return entry.values
    named = shown.model_dump(include={"title", "slug", "status"}, exclude_none=True)
    return entry.values | shown.fields | named


async def show_entry(buffer: DocumentBuffer, entry: ScopedEntry, keys: Collection[str] | None = None) -> None:
    """Notes that the result shows the entry as it is on the screen: all of it, or only these keys."""
    marks = [WHOLE] if keys is None else [REST, *keys]
    await buffer.show(entry.path, marks)
    rev = await buffer.rev(entry.path)
    if not rev:
        # Untranslated, it is shown in the default locale.
        default = f"{await buffer.default_locale()}/{entry.name}"
        await buffer.show(default, marks)
    others = [locale for locale in await buffer.locales() if locale != entry.locale]
    await asyncio.gather(*(buffer.show(f"{locale}/{entry.name}", [REST]) for locale in others))
    stored = without_node_ids(entry.values)
    seen = without_node_ids(_on_screen(buffer, entry))
    unsaved = {
        key: value
        for key, value in seen.items()
        if (keys is None or key in keys) and not same(value, stored.get(key))
    }
    buffer.ctx.store.shown.unsaved(entry.path, rev, unsaved)


def _summary(buffer: DocumentBuffer, entry: ScopedEntry) -> Result:
    values = _on_screen(buffer, entry)
    return {
        "id": entry.name,
        "tableId": entry.collection,
        "title": values.get("title"),
        "slug": slug_of(entry.id, values),
        "status": values.get("status") or "published",
        "authorUserId": values.get("authorUserId"),
    }


@scope_tool("content_list_collections", "read", browser=False)
async def list_collections(buffer: DocumentBuffer, args: Shape) -> Result:
    """The collections, and how many entries each has."""
    snapshot = ContentSnapshot.parse(buffer.ctx.editor)
    default = await buffer.default_locale()
    rows = {row["key"]: row for row in await buffer.collections()}
    counts = await buffer.counts([f"{default}/{key}" for key in rows])
    routed = {"pages", *(key for key, row in rows.items() if row.get("route"))}
    labels = {key: row.get("label") for key, row in rows.items()}
    labels |= {each.id: each.label or labels.get(each.id) for each in snapshot.collections}
    return {
        "activeTableId": snapshot.active_table_id,
        "collections": [
            {
                "id": key,
                "slug": key,
                "label": label,
                "rowCount": counts.get(f"{default}/{key}", 0),
                "kind": "postType" if key in routed else "data",
                "primaryFieldId": "title",
            }
            for key, label in labels.items()
        ],
    }


@scope_tool("content_get_collection_schema", "read", browser=False)
async def get_collection_schema(buffer: DocumentBuffer, args: OneTable) -> Result:
    """A collection's fields."""
    row = await require_collection(buffer, args.table_id)
    declared = await ScopedEntry("", args.table_id, "_", {}).fields(buffer)
    fields = [_described_field(field) for field in declared if field["key"] != SCHEMA_STAMP]
    await buffer.show(f"schemas/{args.table_id}", ["fields"])
    return {"collection": {"id": row["key"], "slug": row["key"], "label": row.get("label"), "fields": fields}}


def _described_field(field: FieldDeclaration) -> Result:
    described: Result = {
        "id": field["key"],
        "label": field.get("label") or field["key"],
        "type": field["kind"],
        "required": bool(field.get("required")),
        "builtIn": any(field["key"] == built_in["key"] for built_in in BUILT_IN_FIELDS),
    }
    for key in ("options", "general", "collection_ref", "fields", "of"):
        if key in field:
            described[key] = field.get(key)
    return described


@scope_tool("content_list_documents", "read", browser=False)
async def list_documents(buffer: DocumentBuffer, args: ListEntries) -> Result:
    """A collection's entries."""
    await require_collection(buffer, args.table_id)
    locale = await buffer.locale()
    page = await buffer.ctx.store.call(
        documents.LIST,
        path=f"{locale}/{args.table_id}",
        fields=_LISTED,
        where=None if args.author_user_id is None else {"authorUserId": args.author_user_id},
        with_originals=True,
        entry_status="draft" if args.status == "unpublished" else args.status,
        offset=args.offset,
        limit=args.limit,
        editing=True,
    )
    rows = []
    for stored in page["documents"]:
        values = stored["values"]
        if "entryStatus" in stored:
            values = values | {"status": stored["entryStatus"]}
        entry_id = stored["path"].rpartition("/")[2]
        updated = stored["updated"]
        assert updated is not None, "Only an earlier revision has no time."
        row = _summary(buffer, ScopedEntry(locale, args.table_id, entry_id, values))
        rows.append(row | {"updatedAt": iso_time(updated)})
        buffer.ctx.store.shown.part(stored["path"], stored["rev"], _LISTED)
    return {"total": page["total"], "offset": args.offset, "limit": args.limit, "documents": rows}


@scope_tool("content_get_document", "read", browser=False)
async def get_document(buffer: DocumentBuffer, args: OneEntry) -> Result:
    """An entry's fields. Read a long rich text with content_read_document."""
    entry = await find_entry(buffer, args.document_id)
    values = without_node_ids(_on_screen(buffer, entry))
    long = [key for key, value in values.items() if size_of(value) > _MAX_FIELD_BYTES]
    await show_entry(buffer, entry, values.keys() - long if long else None)
    document = _summary(buffer, entry) | {"path": entry.path, "rev": await buffer.rev(entry.path)}
    document |= {"fields": {key: value for key, value in values.items() if key not in long}}
    if long:
        document["omitted"] = long
    return {"document": document}


@scope_tool("content_search_documents", "read", browser=False, subject=("query",))
async def search_documents(buffer: DocumentBuffer, args: SearchEntries) -> Result:
    """Search the titles and bodies of every collection."""
    locales = await buffer.locales()
    locale = await buffer.locale()
    results: list[Result] = []
    total = 0
    cursor = None
    while len(results) < args.limit:
        limit = min(50, args.limit - len(results))
        page = await buffer.ctx.store.call(documents.SEARCH, query=args.query, limit=limit, cursor=cursor)
        for hit in page["results"]:
            entry = await find_entry(buffer, hit["path"])
            await show_entry(buffer, entry, _LISTED)
            name = entry.name if entry.locale == locale or len(locales) == 1 else entry.path
            results.append(
                _summary(buffer, entry) | {"id": name, "locale": entry.locale, "excerpt": hit["excerpt"]}
            )
        total = page["total"]
        if "cursor" not in page:
            break
        cursor = page["cursor"]
    return {"query": args.query, "total": total, "results": results}


@scope_tool("content_list_users", "read", "members.manage", browser=False)
async def list_users(buffer: DocumentBuffer, args: Shape) -> Result:
    """The store's members."""
    from storewright.api.contracts import access

    members = (await buffer.ctx.store.call(access.LIST_MEMBERS))["members"]
    return {
        "users": [{"id": m["subject"], "displayName": m["subject"], "roleSlug": m["role"]} for m in members]
    }


@scope_tool("content_list_media", "read", browser=False, subject=("query",))
async def list_media(buffer: DocumentBuffer, args: ListMedia) -> Result:
    """The store's public files, by a part of their name. Put one in an image field as {"id": its id}."""
    from storewright.api.contracts import files

    wanted = composed(args.query).lower()
    media: list[Result] = []
    async for file in buffer.ctx.store.rows(files.LIST_FILES, lambda page: page["files"], limit=500):
        name = file["path"].removeprefix("files/")
        if (
            "private" in file
            or wanted not in name.lower()
            or not file["contentType"].startswith(args.mime_type)
        ):
            continue
        image = file.get("image", {})
        media.append(
            {
                "id": file["path"],
                "filename": name,
                "publicPath": file["url"],
                "mimeType": file["contentType"],
                "width": image.get("width"),
                "height": image.get("height"),
            }
        )
    return {"total": len(media), "media": media[: args.limit]}


@scope_tool("content_read_document", "read")
async def read_document(buffer: DocumentBuffer, args: ReadEntry) -> Result:
    """An entry's title and its rich text as HTML, with a uid on each node."""
    entry = await find_entry(buffer, args.document.id)
    rich = [field["key"] for field in await entry.fields(buffer) if kind_of(field).is_rich_text]
    field_id = args.field_id or next(iter(rich), None)
    result: Result = {
        "document": {"type": "collectionEntry", "id": entry.name},
        "title": entry.values.get("title"),
    }
    if field_id is None:
        await show_entry(buffer, entry, ["title"])
        return result | {"html": ""}
    await show_entry(buffer, entry, ["title", field_id])
    document = await open_rich_text(buffer, entry, field_id)
    html = document.tree.annotated(document.prefix)
    pieces: list[Result] = [{"html": piece} for piece in split_text(html, 50_000)]
    return result | {
        "fieldId": field_id,
        "rootNodeId": document.prefix + ROOT,
        **paged(pieces, args.part),
    }


@scope_tool("content_open_document", "read")
async def open_document(buffer: DocumentBuffer, args: ShowEntry) -> Result:
    """Show an entry in the editor."""
    return {"document": {"type": "collectionEntry", "id": (await find_entry(buffer, args.document.id)).name}}
