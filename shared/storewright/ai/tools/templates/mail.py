"""Tools for store templates: invoices and e-mails."""

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.ai.tools.templates.source_changes import SavedVersion, SourceChange, save_version
from storewright.errors import ApiError
from storewright.jsontext import Json


class StoreTemplateChange(SourceChange):
    data: str | None = Field(default=None, description="The whole HTML document, in Handlebars.")
    subject: str | None = Field(default=None, description="An e-mail's subject, in Handlebars.")


class WriteStoreTemplate(StoreTemplateChange):
    template_id: str = Field(description='Such as "invoice".')


async def _built_in(ctx: ToolContext, template_id: str) -> Json:
    from storewright.api.contracts.orders import LIST_ORDER_TEMPLATES

    for each in (await ctx.store.call(LIST_ORDER_TEMPLATES))["templates"]:
        if each["id"] == template_id:
            return {
                "name": each["name"],
                "subject": each["subject"],
                "data": each["data"],
                "sample": each["sample"],
            }
    message = f'There is no templates/store/{template_id}. A new store template needs its "data".'
    raise ApiError("not_found", message)


async def save_store_template(
    ctx: ToolContext, template_id: str, change: StoreTemplateChange, reader: str = "readStoreDocument"
) -> SavedVersion:
    path = f"templates/store/{template_id}"
    values = await change.values(ctx, path, ("data", "subject"))
    if "data" not in values and await ctx.store.find(path, fields=["name"]) is None:
        values = await _built_in(ctx, template_id) | values
    return await save_version(ctx, path, values, change.base_version, reader)


@tool(
    "writeStoreTemplate", "write", "templates.write", toolset="templates", rehearsable=True, subject=("name",)
)
async def write_store_template(ctx: ToolContext, args: WriteStoreTemplate) -> SavedVersion:
    """Create or change an invoice or e-mail template, templates/store/{templateId}. What is left out stays
    as it is. Read the store-templates rule first."""
    return await save_store_template(ctx, args.template_id, args)
