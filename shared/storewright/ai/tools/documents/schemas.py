"""The tool that writes a schema."""

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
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
async def write_schema(ctx: ToolContext, args: WriteSchema) -> Json:
    """Create or replace a schema's fields. Write it before the documents that use it. title, slug,
    status and seo are built in. A general field has one value for all locales. See the rule field-kinds."""
    return await save_schema(ctx, args.id, args.fields, args.locked)


async def save_schema(
    ctx: ToolContext, schema_id: str, fields: list[Json], locked: bool | None = None
) -> Json:
    path = f"schemas/{schema_id}"
    values: Json = {"fields": fields} | ({} if locked is None else {"locked": locked})
    return dict(await ctx.store.merge(path, values, whole=["fields"]))
