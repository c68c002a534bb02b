"""The Content scope's writes."""

from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from storewright.ai.tools.scopes.content_reads import OneEntry, Status, Table
from storewright.ai.tools.scopes.entries import Entry, find_entry, free_id, name_from, require_collection
from storewright.ai.tools.scopes.workbench import Workbench, scope_tool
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


class CreateEntry(Table):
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


async def _set(bench: Workbench, entry: Entry, given: Json) -> None:
    fields = {field["key"]: field for field in await entry.fields(bench)}
    image = next((key for key, field in fields.items() if kind_of(field).is_picture), "featuredMedia")
    values = {}
    for name, value in given.items():
        key = name if name in fields else (_ALIASES | {"featuredMedia": image}).get(name, name)
        values[key] = await _value_for(bench, kind_of(fields.get(key)), value)
    await bench.put(
        entry.path, Merge().apply(without_keys(entry.values, values.keys() & fields.keys()), values)
    )


async def _value_for(bench: Workbench, kind: FieldKind, value: Any) -> Any:
    if kind.is_rich_text and isinstance(value, str):
        is_html = value.lstrip().startswith("<")
        return {
            "type": "html",
            "value": taken_in(value, is_template=False).html if is_html else html_of(value),
        }
    value = json_for(kind, value)
    if kind.is_stored_file and isinstance(value, dict) and "id" in value:
        file = await bench.ctx.store.ask("/project/files/read", path=str(value["id"]))
        return file.get("image", {"src": file["url"]}) | {
            key: each for key, each in value.items() if key != "id"
        }
    if kind.is_reference and (named := value.get("rowId") if isinstance(value, dict) else value):
        return str(named).rpartition("/")[2]
    return value


@scope_tool("content_create_document", "write", "content.write")
async def create_document(bench: Workbench, args: CreateEntry) -> Json:
    """Create an entry, as a draft."""
    await require_collection(bench, args.table_id)
    wanted = name_from(str(args.fields.get("slug") or args.fields.get("title") or ""))
    entry = Entry(await bench.locale(), args.table_id, await free_id(bench, args.table_id, wanted), {})
    await _set(
        bench,
        entry,
        {key: value for key, value in args.fields.items() if key != "slug"} | {"status": "draft"},
    )
    return {"documentId": entry.name}


@scope_tool("content_delete_document", "destructive", "content.write")
async def delete_document(bench: Workbench, args: OneEntry) -> Json:
    """Delete an entry, in every locale unless its id names one. It can be undone."""
    entry = await find_entry(bench, args.document_id)
    for locale in await _locales_meant(bench, entry, args):
        await bench.put(f"{locale}/{entry.name}", None)
    return {}


async def _locales_meant(bench: Workbench, entry: Entry, args: OneEntry) -> list[str]:
    return [entry.locale] if args.document_id.strip("/") == entry.path else await bench.locales()


async def _set_throughout(bench: Workbench, args: OneEntry, values: Json) -> None:
    entry = await find_entry(bench, args.document_id)
    locales = await _locales_meant(bench, entry, args)
    for locale in locales:
        stored = await bench.find(f"{locale}/{entry.name}") if locales[1:] else entry.values
        if stored is not None:
            await bench.put(f"{locale}/{entry.name}", stored | values)


@scope_tool("content_set_document_status", "write", "content.write")
async def set_document_status(bench: Workbench, args: SetStatus) -> Json:
    """Set an entry's status, which its translations follow. An id that names another locale holds back or
    releases that translation. It reaches visitors when the site is published."""
    if (args.status == "scheduled") != bool(args.scheduled_at):
        raise ApiError("invalid", 'Give "scheduledAt" with the status "scheduled", and with no other.')
    status: Json = {"status": "draft" if args.status == "unpublished" else args.status}
    status |= {"publishAt": args.scheduled_at} if args.scheduled_at else {}
    entry = await find_entry(bench, args.document_id)
    path = f"{(await bench.locales())[0]}/{entry.name}"
    if (await _locales_meant(bench, entry, args))[1:] and (original := await bench.find(path)) is not None:
        await bench.put(path, original | status)
    else:
        await _set_throughout(bench, args, status)
    return {}


@scope_tool("content_set_document_field", "write", "content.write")
async def set_document_field(bench: Workbench, args: SetField) -> Json:
    """Replace one field's value. Rich text is HTML or Markdown."""
    await _set(bench, await find_entry(bench, args.document_id), {args.field_id: args.value})
    return {}


@scope_tool("content_set_document_fields", "write", "content.write")
async def set_document_fields(bench: Workbench, args: SetFields) -> Json:
    """Replace the values of several fields."""
    await _set(bench, await find_entry(bench, args.document_id), args.fields)
    return {}


@scope_tool("content_set_document_author", "write", "members.manage")
async def set_document_author(bench: Workbench, args: SetAuthor) -> Json:
    """Name a member as an entry's author."""
    if all(
        each["subject"] != args.user_id for each in (await bench.ctx.store.ask("/admin/members"))["members"]
    ):
        raise ApiError("not_found", "There is no such member. content_list_users shows them.")
    await _set_throughout(bench, args, {"authorUserId": args.user_id})
    return {}


@scope_tool("content_set_active_document", "read", "ai.tools.write")
async def set_active_document(bench: Workbench, args: OneEntry) -> Json:
    """Open an entry in the editor. Writing to one does not need this."""
    return {"documentId": (await find_entry(bench, args.document_id)).name}


@scope_tool("content_set_active_collection", "read", "ai.tools.write")
async def set_active_collection(bench: Workbench, args: Table) -> Json:
    """Open a collection in the editor."""
    return {"tableId": (await require_collection(bench, args.table_id))["key"]}
