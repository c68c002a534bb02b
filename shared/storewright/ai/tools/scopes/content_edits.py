"""The Content scope's writes."""

import asyncio
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.content_reads import OneEntry, OneTable, Status
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import without
from storewright.ai.tools.scopes.entries import (
    ScopedEntry,
    find_entry,
    free_id,
    name_from,
    require_collection,
)
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.content.documents.merge import Merge, without_keys
from storewright.content.fields.kinds import FieldKind, kind_of
from storewright.content.fields.values import json_for
from storewright.content.templates.markdown import html_of
from storewright.content.templates.nodes.intake import taken_in
from storewright.errors import ApiError
from storewright.jsontext import Json

_ALIASES = {"seoTitle": "seo.title", "seoDescription": "seo.description"}
# Every client needs a type here, though any JSON is taken.
_ANY = WithJsonSchema({"type": "string", "description": "Text; or, for any other kind, its JSON."})


class CreateEntry(OneTable):
    fields: Json = Field(default_factory=dict)


class SetStatus(OneEntry):
    status: Status
    scheduled_at: str | None = Field(default=None, description="An ISO time.")


class SetField(OneEntry):
    field_id: str = Field(max_length=200)
    value: Annotated[Any, _ANY] = None


class SetFields(OneEntry):
    fields: Json = Field(description="Each replaces the field's whole value. Rich text is HTML or Markdown.")


class SetAuthor(OneEntry):
    user_id: str


async def _set(buffer: DocumentBuffer, entry: ScopedEntry, given: Json) -> None:
    fields = {field["key"]: field for field in await entry.fields(buffer)}
    image = next((key for key, field in fields.items() if kind_of(field).is_picture), "featuredMedia")
    aliases = _ALIASES | {"featuredMedia": image}
    values = {}
    for name, value in given.items():
        key = name if name in fields else aliases.get(name, name)
        values[key] = await _value_for(buffer, kind_of(fields.get(key)), value)
    # A declared field is replaced whole, where a merge would keep some of what it held.
    kept = without_keys(entry.values, values.keys() & fields.keys())
    await buffer.put(entry.path, Merge().apply(kept, values))


def _as_html(text: str) -> str:
    is_html = text.lstrip().startswith("<")
    return taken_in(text, is_template=False).html if is_html else html_of(text)


async def _value_for(buffer: DocumentBuffer, kind: FieldKind, value: Any) -> Any:
    from storewright.api.contracts import files

    if kind.is_rich_text and isinstance(value, str):
        return {"type": "html", "value": await asyncio.to_thread(_as_html, value)}
    value = json_for(kind, value)
    if kind.is_stored_file and isinstance(value, dict) and "id" in value:
        file = await buffer.ctx.store.call(files.READ_FILE, path=str(value["id"]))
        return file.get("image", {"src": file["url"]}) | without(value, "id")
    if kind.is_reference:
        named = value.get("rowId") if isinstance(value, dict) else value
        if named:
            return str(named).rpartition("/")[2]
    return value


@scope_tool("content_create_document", "write", "content.write")
async def create_document(buffer: DocumentBuffer, args: CreateEntry) -> Result:
    """Create an entry, as a draft."""
    await require_collection(buffer, args.table_id)
    wanted = name_from(str(args.fields.get("slug") or args.fields.get("title") or ""))
    entry = ScopedEntry(
        await buffer.locale(), args.table_id, await free_id(buffer, args.table_id, wanted), {}
    )
    await _set(buffer, entry, without(args.fields, "slug") | {"status": "draft"})
    return {"documentId": entry.name}


@scope_tool("content_delete_document", "destructive", "content.write")
async def delete_document(buffer: DocumentBuffer, args: OneEntry) -> Result:
    """Delete an entry, in every locale unless its id names one. It can be undone."""
    entry = await find_entry(buffer, args.document_id)
    for locale in await _locales_meant(buffer, entry, args):
        await buffer.put(f"{locale}/{entry.name}", None)
    return {}


async def _locales_meant(buffer: DocumentBuffer, entry: ScopedEntry, args: OneEntry) -> list[str]:
    return [entry.locale] if args.document_id.strip("/") == entry.path else await buffer.locales()


async def _set_throughout(buffer: DocumentBuffer, args: OneEntry, values: Json) -> None:
    entry = await find_entry(buffer, args.document_id)
    locales = await _locales_meant(buffer, entry, args)
    for locale in locales:
        stored = await buffer.find(f"{locale}/{entry.name}") if len(locales) > 1 else entry.values
        if stored is not None:
            await buffer.put(f"{locale}/{entry.name}", stored | values)


@scope_tool("content_set_document_status", "write", "content.write")
async def set_document_status(buffer: DocumentBuffer, args: SetStatus) -> Result:
    """Set an entry's status, which its translations follow. An id that names another locale holds back or
    releases that translation. It reaches visitors when the site is published."""
    if (args.status == "scheduled") != bool(args.scheduled_at):
        raise ApiError("invalid", 'Give "scheduledAt" with the status "scheduled", and with no other.')
    status: Json = {"status": "draft" if args.status == "unpublished" else args.status}
    if args.scheduled_at:
        status["publishAt"] = args.scheduled_at
    entry = await find_entry(buffer, args.document_id)
    path = f"{await buffer.default_locale()}/{entry.name}"
    is_for_all = len(await _locales_meant(buffer, entry, args)) > 1
    if is_for_all and (original := await buffer.find(path)) is not None:
        await buffer.put(path, original | status)
    else:
        await _set_throughout(buffer, args, status)
    return {}


@scope_tool("content_set_document_field", "write", "content.write")
async def set_document_field(buffer: DocumentBuffer, args: SetField) -> Result:
    """Replace one field's value. Rich text is HTML or Markdown."""
    await _set(buffer, await find_entry(buffer, args.document_id), {args.field_id: args.value})
    return {}


@scope_tool("content_set_document_fields", "write", "content.write")
async def set_document_fields(buffer: DocumentBuffer, args: SetFields) -> Result:
    """Replace the values of several fields."""
    await _set(buffer, await find_entry(buffer, args.document_id), args.fields)
    return {}


@scope_tool("content_set_document_author", "write", "members.manage")
async def set_document_author(buffer: DocumentBuffer, args: SetAuthor) -> Result:
    """Name a member as an entry's author."""
    from storewright.api.contracts import access

    members = (await buffer.ctx.store.call(access.LIST_MEMBERS))["members"]
    if all(member["subject"] != args.user_id for member in members):
        raise ApiError("not_found", "There is no such member. content_list_users shows them.")
    await _set_throughout(buffer, args, {"authorUserId": args.user_id})
    return {}


@scope_tool("content_set_active_document", "read", "ai.tools.write")
async def set_active_document(buffer: DocumentBuffer, args: OneEntry) -> Result:
    """Open an entry in the editor. Writing to one does not need this."""
    return {"documentId": (await find_entry(buffer, args.document_id)).name}


@scope_tool("content_set_active_collection", "read", "ai.tools.write")
async def set_active_collection(buffer: DocumentBuffer, args: OneTable) -> Result:
    """Open a collection in the editor."""
    return {"tableId": (await require_collection(buffer, args.table_id))["key"]}
