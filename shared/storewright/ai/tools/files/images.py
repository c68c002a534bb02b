"""Tools that bring a picture into a store, through the pipeline that uploads use."""

import asyncio
import base64
import io
import re
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote

from pydantic import Field

from storewright.ai.providers.types import ModelRequest
from storewright.ai.tools.files.downloads import downloaded
from storewright.ai.tools.kit.slow_work import metered_step, stoppable
from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from storewright.media.sniffing import NotAnImage, image_kind

if TYPE_CHECKING:
    from storewright.api.contracts.files import SavedFile

ACCEPT_IMAGES = "image/png,image/jpeg,image/webp,image/*;q=0.8"
_ATTACHMENT = "attachment:"
# As base64, this fits in one request. A larger picture goes as an upload.
INLINE_BYTES = 5 * 2**19
_POLL_SECONDS = 0.5


class ForField(Shape):
    schema_id: str | None = Field(default=None, description='With field: a schema\'s id, or "elements/{id}".')
    field: str | None = Field(default=None, description="The image field whose format and variants to make.")


class ImageTarget(ForField):
    name: str | None = Field(default=None, description="The file's name.")
    alt: str | None = Field(default=None, max_length=1000)


class ImportImage(ImageTarget):
    url: str = Field(max_length=8000)


class GenerateImage(ImageTarget):
    prompt: str = Field(min_length=1, max_length=8000)
    aspect_ratio: Literal["1:1", "3:2", "2:3", "4:3", "3:4", "5:4", "4:5", "16:9", "9:16", "21:9"] = "1:1"
    model: str | None = Field(default=None, description='"lite" (default) or "pro".')


def attachment_hint(address: str) -> str:
    """Tells a model how to store the picture that is attached to its chat at this address."""
    return f'To put it in the store, give {import_image.name} "attachment:{address}".'


@tool("importImageFromUrl", "write", "files.write", toolset="files", subject=("schemaId", "name"))
async def import_image(ctx: ToolContext, args: ImportImage) -> "SavedFile":
    """Copy a picture from the public web, or a chat attachment, into the store.
    Write the returned image to the field."""
    return await image_from_url(ctx, args.url, args)


@tool("generateImage", "write", "files.write", toolset="files", subject=("schemaId", "name"))
async def generate_image(ctx: ToolContext, args: GenerateImage) -> "SavedFile":
    """Make a picture from a prompt; each costs credit. Write the returned image to the field."""

    @asynccontextmanager
    async def paint() -> AsyncIterator[bytes]:
        if ctx.facilities.providers is None:
            raise ApiError("gemini_unavailable", "No image model can be reached from here.")
        driver = ctx.facilities.providers.image_driver(args.model, args.aspect_ratio)
        request = ModelRequest("", [{"role": "user", "parts": [{"text": args.prompt}]}])
        step = await metered_step(ctx, driver, request, "image")
        if step.stop != "end":
            raise ApiError(step.error or "provider_error", step.message or "The image model failed.")
        # Those among its thoughts are drafts.
        images = [
            part["inlineData"] for part in step.parts if "inlineData" in part and not part.get("thought")
        ]
        if not images:
            raise ApiError("refusal", "The model answered with no picture. Describe it differently.")
        yield base64.b64decode(images[-1]["data"])

    return await save_image(ctx, args, _name_from(args.prompt), paint())


async def image_from_url(ctx: ToolContext, url: str, target: ImageTarget) -> "SavedFile":
    """Saves a picture. For several in one call, give each a context whose store is `for_entry(…)`."""
    from storewright.api.contracts import files

    if url.startswith(_ATTACHMENT):
        return await ctx.store.call(
            files.ADD_IMAGE,
            name=target.name or "attachment",
            schema_id=target.schema_id,
            field=target.field,
            alt=target.alt,
            attachment=url.removeprefix(_ATTACHMENT),
        )
    file_name = unquote(re.split(r"[?#]", url)[0].rstrip("/").rpartition("/")[2])
    stem = file_name.rpartition(".")[0] or file_name
    return await save_image(ctx, target, _name_from(stem), downloaded(ctx, url, ACCEPT_IMAGES))


async def save_image(
    ctx: ToolContext, target: ImageTarget, default_name: str, source: AbstractAsyncContextManager[bytes]
) -> "SavedFile":
    """Enters `source` only if the picture may be saved, and at most once for an idempotency key."""
    from storewright.api.clients.uploading import Upload
    from storewright.api.contracts import files

    store = ctx.store
    name = target.name or default_name
    schema_id = target.schema_id
    field = target.field
    while True:
        claim = await store.call(
            files.CLAIM_IMAGE, name=name, schema_id=schema_id, field=field, alt=target.alt
        )
        if "busy" not in claim:
            break
        await stoppable(ctx, asyncio.sleep(_POLL_SECONDS))
    if "earlier" in claim:
        return claim["earlier"]
    try:
        async with source as content:
            if image_kind(content) is None:
                raise NotAnImage
            if len(content) <= INLINE_BYTES:
                data = base64.b64encode(content).decode()
                return await store.call(
                    files.ADD_IMAGE, name=name, schema_id=schema_id, field=field, alt=target.alt, data=data
                )
            upload = await Upload.start(store, name, len(content), schema_id=schema_id, field=field)
            return await upload.complete(io.BytesIO(content), alt=target.alt)
    finally:
        if store.ticket.key:
            await store.call(files.CLAIM_IMAGE, name=name, schema_id=schema_id, field=field, release=True)


def _name_from(text: str) -> str:
    words = re.findall(r"\w+", text.lower())[:8]
    return "-".join(words)[:60].strip("-") or "image"
