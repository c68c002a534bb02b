"""Tools that change documents."""

import asyncio
import re
from collections import Counter

from pydantic import Field

from storewright.ai.tools.kit.advice import add_advice, head_tag_advice
from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.contracts import documents
from storewright.api.contracts.documents import TextEdit, WrittenDocument
from storewright.api.seam import StoreClient
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_BATCH
from storewright.errors import ApiError
from storewright.jsontext import Json

_CONCURRENT_WRITES = 8
_STRUCTURE = ("store", "setup", "schemas", "elements")
# Keeps the result of a full batch of refusals under the size limit.
_ENTRY_MESSAGE_CHARACTERS = 500


class Update(Shape):
    path: str = Field(description='Such as "en/team/ada".')
    values: Json = Field(default_factory=dict, description="The keys to set.")
    edits: list[TextEdit] = Field(default_factory=list, description="Span edits, for long texts.")
    rev: int | None = Field(
        default=None,
        ge=0,
        description="The revision that you read; a newer one is a conflict. Needed to shorten a list.",
    )


class Updates(Shape):
    updates: list[Update] = Field(min_length=1, json_schema_extra={"maxItems": MAX_BATCH})


class DeleteKeys(Shape):
    path: str
    keys: list[str] = Field(min_length=1, description='Dotted keys; "items.2" removes a list\'s third item.')
    rev: int | None = Field(default=None, ge=0, description="The revision that you read.")


class DeleteDocument(Shape):
    path: str


@tool(
    "updateStoreDocument",
    "write",
    "content.write",
    granted_with="updateStoreDocuments",
    rehearsable=True,
    paths_in="path",
)
async def update_document(ctx: ToolContext, args: Update) -> WrittenDocument:
    """Merge values into a document, creating it if needed. Objects merge deeply; a dotted key such as
    "seo.title" or "items.2.name" sets one nested value; a list is replaced whole; null is a value, not a
    deletion. Rich text is {"type": "html", "value": "<p>…</p>"}."""
    return await _update(ctx.store, args)


async def _update(store: StoreClient, args: Update) -> WrittenDocument:
    if re.match(r"/*(store/[^/]+/)?templates/web/", args.path):
        raise ApiError(
            "invalid", "A web template is written with writeWebTemplate, which checks its version."
        )
    if not args.values and not args.edits and "values" not in args.model_fields_set:
        raise ApiError("invalid", 'Give "values" to merge, or "edits" to apply.')
    written = await store.call(
        documents.CREATE, path=args.path, values=args.values, edits=args.edits, rev=args.rev
    )
    if store.relative(args.path) == "setup/web":
        replacements = {edit.key: edit.replace for edit in args.edits}
        add_advice(written, head_tag_advice(args.values | replacements))
    return written


@tool(
    "updateStoreDocuments",
    "write",
    "content.write",
    granted_with="updateStoreDocument",
    rehearsable=True,
    paths_in="updates.path",
    written_in="results",
)
async def update_documents(ctx: ToolContext, args: Updates) -> Result:
    """updateStoreDocument for up to 50 different documents in one call. Each is saved on its own:
    check every entry of results, and resend only those that failed."""
    if len(args.updates) > MAX_BATCH:
        raise ApiError("too_large", f"A batch is at most {MAX_BATCH} updates. Nothing was saved; split it.")
    paths = [ctx.store.relative(update.path) for update in args.updates]
    if repeated := [path for path, count in Counter(paths).items() if count > 1]:
        raise ApiError(
            "invalid", f"{repeated[0]} is named twice. Nothing was saved; join its updates into one."
        )
    results: dict[int, Result] = {}
    slots = asyncio.Semaphore(_CONCURRENT_WRITES)

    async def write_in_order(entries: list[int]) -> None:
        async with slots:
            for entry in entries:
                results[entry] = await _entry(ctx.store.for_entry(entry), args.updates[entry])

    # Structure goes first, as content is checked against it. An entry's locales share their general
    # fields, so they go in the order given.
    structure = [n for n, path in enumerate(paths) if path.partition("/")[0] in _STRUCTURE]
    families: dict[str, list[int]] = {}
    for entry, path in enumerate(paths):
        if entry not in structure:
            families.setdefault(path.rpartition("/")[2], []).append(entry)
    await write_in_order(structure)
    await asyncio.gather(*map(write_in_order, families.values()))

    in_order = [results[entry] for entry in range(len(paths))]
    answer: Result = {"results": in_order}
    failed = [result for result in in_order if not result["ok"]]
    if len(failed) < len(paths):
        answer["changeId"] = ctx.store.ticket.change_id
    if failed:
        message = f"{len(failed)} of {len(paths)} updates failed; any others are saved. Resend only those."
        answer |= {"ok": False, "error": failed[0]["error"], "message": message}
    return answer


async def _entry(store: StoreClient, update: Update) -> Result:
    """Makes one update of a batch, and returns its row of the results."""
    try:
        written = await _update(store, update)
    except ApiError as error:
        message = error.message[:_ENTRY_MESSAGE_CHARACTERS]
        return {"path": update.path[:400], "ok": False, "error": error.code, "message": message}
    if "warning" in written:
        written["warning"] = written["warning"][:_ENTRY_MESSAGE_CHARACTERS]
    return {"ok": True, **{key: value for key, value in written.items() if key != "changeId"}}


@tool("deleteStoreKeys", "destructive", "content.write", rehearsable=True, paths_in="path")
async def delete_keys(ctx: ToolContext, args: DeleteKeys) -> WrittenDocument:
    """Remove keys or list items from a document."""
    return await ctx.store.call(
        documents.UPDATE, action="delete", path=args.path, keys=args.keys, rev=args.rev
    )


@tool("deleteStoreDocument", "destructive", "content.write", rehearsable=True, paths_in="path")
async def delete_document(ctx: ToolContext, args: DeleteDocument) -> WrittenDocument:
    """Delete one document. An entry's other locales stay until they are deleted too."""
    return await ctx.store.call(documents.DELETE, path=args.path)
