"""The tool that writes a schema."""

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.contracts.documents import WrittenDocument
from storewright.api.progress import watching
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
    renames: dict[str, str] | None = Field(
        default=None, description="{old: new}, dotted if nested. Values and templates follow."
    )

    @property
    def values(self) -> Json:
        return self.model_dump(include={"fields", "locked"}, exclude_none=True)


class WriteSchema(SchemaChange):
    id: str = Field(
        description="A collection's key, or general/{collection}/{id} for one document's own schema."
    )


@tool("writeSchema", "write", "schemas.write", rehearsable=True, subject=("id",))
async def write_schema(ctx: ToolContext, args: WriteSchema) -> WrittenDocument:
    """Create or replace a schema's fields. Write it before the documents that use it. title, slug,
    status and seo are built in. A general field has one value for all locales. A changed kind converts
    the values, or is refused. See the rule field-kinds."""
    return await save_schema(ctx, f"schemas/{args.id}", args)


async def save_schema(
    ctx: ToolContext, path: str, change: SchemaChange, rev: int | None = None
) -> WrittenDocument:
    from storewright.api.contracts.schemas import CHANGE_SCHEMA

    async with watching(ctx.store, "schema", ctx.progress):
        if change.renames:
            return await ctx.store.call(
                CHANGE_SCHEMA, path=path, values=change.values, renames=change.renames, rev=rev
            )
        return await ctx.store.merge(path, change.values, rev=rev, whole=["fields"])
