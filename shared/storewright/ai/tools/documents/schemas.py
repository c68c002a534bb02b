"""The tool that writes a schema."""

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.contracts.documents import WrittenDocument
from storewright.api.shapes import Shape
from storewright.content.fields.declarations import FIELD_KINDS
from storewright.jsontext import Json


class SchemaChange(Shape):
    fields: list[Json] = Field(
        description="Every field, as {key, kind, label?, required?, general?}. An object has fields, "
        f"a list has of, a select has options, a reference has collection_ref. "
        f"Kinds: {', '.join(FIELD_KINDS)}."
    )
    locked: bool | None = Field(default=None, description="Set or clear the lock on its structure.")


class WriteSchema(SchemaChange):
    id: str = Field(
        description="A collection's key, or general/{collection}/{id} for one document's own schema."
    )


@tool("writeSchema", "write", "schemas.write", rehearsable=True, subject=("id",))
async def write_schema(ctx: ToolContext, args: WriteSchema) -> WrittenDocument:
    """Create or replace a schema's fields. Write it before the documents that use it. title, slug,
    status and seo are built in. A general field has one value for all locales. See the rule field-kinds."""
    values: Json = {"fields": args.fields}
    if args.locked is not None:
        values["locked"] = args.locked
    return await ctx.store.merge(f"schemas/{args.id}", values, whole=["fields"])
