"""Tools that read documents."""

from pydantic import Field

from storewright.ai.tools.kit.parts import part_index, split_text
from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.contracts import documents
from storewright.api.contracts.documents import ShownDocument
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.errors import ApiError
from storewright.jsontext import Json, encode, size_of

_FIELDS = "Return only these keys; dotted keys reach inside, and through lists."
_OMITTED_NAMED = 20
# What it takes to name those, and to say how to read them.
_NOTE_BYTES = 2000


class ReadDocument(Shape):
    path: str = Field(description='Such as "en/pages/home", "schemas/products" or "setup/web".')
    fields: list[str] | None = Field(default=None, description=_FIELDS)
    part: int | None = Field(
        default=None, ge=1, description="For values too large for one result: that part of their JSON."
    )


class ListCollection(Shape):
    path: str = Field(description='Such as "en/products", "schemas", "elements", "files" or "templates/web".')
    fields: list[str] | None = Field(default=None, description=_FIELDS)
    where: Json | None = Field(
        default=None,
        description="Key to value, or to {operator: value} with ==, !=, <, <=, >, >=, in, contains: "
        '{"variants.price": {"<": 20}}. For OR: {"@any": [where, where]}.',
    )
    order_by: str | None = Field(
        default=None,
        description='A top-level key: "title" or "date desc"; or "@updated desc". The default is by id.',
    )
    facets: list[str] | None = Field(default=None, description="Keys whose values to count.")
    limit: int = Field(default=25, ge=1, le=200)
    cursor: str | None = None


class SearchStore(Shape):
    query: str
    exact: bool = False
    path: str | None = Field(
        default=None, description='Only within: "fr", "en/articles", "setup", "elements".'
    )
    where: Json | None = Field(default=None, description="As in listStoreCollection.")
    limit: int = Field(default=20, ge=1, le=50)
    cursor: str | None = None


@tool("readStoreDocument", "read", paths_in="path")
async def read_document(ctx: ToolContext, args: ReadDocument) -> Result:
    """Read one document's values, as stored, and its revision."""
    document = await ctx.store.read(args.path, fields=args.fields)
    if args.part is None:
        return _shown(ctx, document, args.fields, MAX_READ_BYTES) | _absent_fields(args.fields, [document])
    parts = split_text(encode(document["values"]).decode())
    piece = parts[part_index(args.part, len(parts))]
    _note_shown(ctx, document, args.fields)
    return {"path": document["path"], "part": args.part, "parts": len(parts), "json": piece}


@tool("listStoreCollection", "read", paths_in="path")
async def list_collection(ctx: ToolContext, args: ListCollection) -> Result:
    """List a collection's documents, drafts included, with their total. For more, repeat the call with
    the cursor."""
    page = await ctx.store.call(
        documents.LIST,
        path=args.path,
        fields=args.fields,
        where=args.where,
        order_by=args.order_by,
        facets=args.facets,
        limit=args.limit,
        cursor=args.cursor,
        max_bytes=MAX_READ_BYTES,
        check_path=True,
    )
    room = MAX_READ_BYTES - size_of(page.get("facets", {}))
    listed = {**page, "documents": [_shown(ctx, each, args.fields, room) for each in page["documents"]]}
    absent = _absent_fields(args.fields, page["documents"])
    if absent and "warning" in page:
        return listed | {"warning": f"{page['warning']} {absent['warning']}"}
    return listed | absent


@tool("searchStore", "read", subject=("query",), paths_in="path")
async def search_store(ctx: ToolContext, args: SearchStore) -> Result:
    """Find entries that have all these words, best first, whatever their case and accents. With exact, find
    each place that has just this text, also in templates, elements, mails, settings and text files."""
    if args.exact:
        return await _search_exactly(ctx, args)
    found = await ctx.store.call(
        documents.SEARCH,
        query=args.query,
        path=args.path,
        where=args.where,
        limit=args.limit,
        cursor=args.cursor,
    )
    hits = []
    for hit in found["results"]:
        ctx.store.shown.part(hit["path"], hit["rev"], ["title"])
        hits.append({key: value for key, value in hit.items() if key != "rev"})
    return {**found, "results": hits}


async def _search_exactly(ctx: ToolContext, args: SearchStore) -> Result:
    from storewright.api.contracts.replacing import FIND_TEXT

    if args.where:
        raise ApiError("invalid", 'An exact search takes no "where". Narrow it with "path".')
    paths = [args.path] if args.path else None
    return dict(
        await ctx.store.call(FIND_TEXT, search=args.query, paths=paths, limit=args.limit, cursor=args.cursor)
    )


def _shown(ctx: ToolContext, document: ShownDocument, fields: list[str] | None, room: int) -> Result:
    """The document, less the whole keys that do not fit. None is shortened, so it is safe to write back."""
    if size_of(document) <= room:
        _note_shown(ctx, document, fields)
        return dict(document)
    kept = _values_that_fit(document["values"], room - _NOTE_BYTES)
    _note_shown(ctx, document, list(kept))
    return {
        **document,
        "values": kept,
        "omitted": [key[:80] for key in document["values"] if key not in kept][:_OMITTED_NAMED],
        "note": "Too large for one result. Read the omitted keys with readStoreDocument's fields and part, "
        "and change long texts with updateStoreDocument's edits.",
    }


def _note_shown(ctx: ToolContext, document: ShownDocument, keys: list[str] | None) -> None:
    if keys:
        ctx.store.shown.part(document["path"], document["rev"], keys)
    else:
        ctx.store.shown.whole(document["path"], document["rev"])


def _absent_fields(fields: list[str] | None, read: list[ShownDocument]) -> Result:
    """Says which of the keys asked for came back from no document, since a misspelt one looks just so."""
    absent = [key[:80] for key in fields or () if not any(key in each["values"] for each in read)]
    if not read or not absent:
        return {}
    named = ", ".join(absent[:_OMITTED_NAMED])
    return {"warning": f'Nothing here has {named}. Read a document without "fields" to see its keys.'}


def _values_that_fit(values: Json, room: int) -> Json:
    """As many of the values as these bytes hold, chosen from the smallest up."""
    sizes = {key: size_of({key: value}) for key, value in values.items()}
    kept = set()
    for key in sorted(sizes, key=sizes.__getitem__):
        room -= sizes[key]
        if room >= 0:
            kept.add(key)
    return {key: value for key, value in values.items() if key in kept}
