"""Tools that preview a design and commit it."""

import asyncio
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from storewright.ai.tools.design.pickers import FONTS, Colour, PreviewId
from storewright.ai.tools.kit.tool import Result, ToolContext, TurnFacts, tool
from storewright.api.contracts.documents import WrittenDocument
from storewright.api.shapes import Shape
from storewright.content.design.seeds import seeds_after, tokens_from
from storewright.errors import ApiError
from storewright.jsontext import Json

_DECLINED = (False, "deny", "no")


def _stack(font: str) -> str:
    """Gives the CSS font list for one of our names, for a font's name, or for a list."""
    if font.lower() in FONTS:
        return FONTS[font.lower()]
    if "," in font:
        return font
    name = font.strip('"')
    return f'"{name}", {FONTS["system"]}'


Font = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_stack)]


class Seeds(Shape):
    primary: Colour = Field(description="The brand's colour.")
    accent: Colour | None = Field(default=None, description="Derived if left out.")
    neutral: Colour | None = Field(default=None, description="Tints the backgrounds.")
    heading_font: Font | None = Field(
        default=None, description=f"A CSS font list, or one of: {', '.join(FONTS)}."
    )
    body_font: Font | None = None
    radius: float | None = Field(default=None, ge=0, le=32, description="A button's corners, in pixels.")
    base_size: float | None = Field(default=None, ge=14, le=22, description="Body text, in pixels.")
    scale_ratio: float | None = Field(
        default=None, ge=1.1, le=1.5, description="From one text size to the next."
    )
    density: Literal["compact", "regular", "airy"] | None = None
    scheme: Literal["auto", "light", "dark"] | None = None


class WritePreview(PreviewId):
    html: str = Field(min_length=1, max_length=40_000, description="Plain HTML of the preview components.")
    css: str = Field(default="", max_length=20_000)


@tool("previewDesign", "read", "styles.write", toolset="design")
async def preview_design(ctx: ToolContext, args: Seeds) -> Result:
    """Expand a few seeds into a whole token sheet, light and dark and always readable, and show the person
    a specimen. What is left out stays as it is. Nothing is saved. Read the design-onboarding rule first."""
    tokens = await asyncio.to_thread(expanded, args)
    return await _show(ctx, tokens | {"seeds": args.model_dump(by_alias=True, exclude_none=True)})


@tool("writePreview", "read", "styles.write", toolset="design")
async def write_preview(ctx: ToolContext, args: WritePreview) -> Result:
    """Show a previewed design on a specimen of your own, with the store's real words. It gets a new
    previewId. Read the preview-components rule first."""
    from storewright.api.contracts import previews

    earlier = await ctx.store.call(previews.READ_DESIGN, preview_id=args.preview_id)
    return await _show(ctx, tokens=earlier["tokens"], html=args.html, css=args.css)


@tool("commitDesign", "write", "styles.write", toolset="design", rehearsable=True)
async def commit_design(ctx: ToolContext, args: PreviewId) -> WrittenDocument:
    """Write a previewed design to setup/design, once the person has seen it and agreed."""
    from storewright.api.contracts import previews

    preview = await ctx.store.call(previews.READ_DESIGN, preview_id=args.preview_id)
    if ctx.turn and not _was_answered(ctx.turn, args.preview_id):
        raise ApiError(
            "forbidden",
            "The person has not agreed to this preview. Call confirmDesign, or end your turn.",
        )
    values = dict(preview["tokens"])
    if "seeds" in values:
        stored = (await ctx.store.current("setup/design"))["values"]
        values["seeds"] = seeds_after(stored.get("seeds") or {}, values["seeds"])
    return await ctx.store.merge("setup/design", values, whole=["seeds"])


def expanded(seeds: Seeds) -> Json:
    return tokens_from(seeds.model_dump(by_alias=True, exclude_none=True))


async def _show(ctx: ToolContext, tokens: Json, html: str | None = None, css: str = "") -> Result:
    from storewright.api.contracts import previews

    made = await ctx.store.call(previews.PREVIEW_DESIGN, tokens=tokens, html=html, css=css)
    made["tokens"] = {group: each for group, each in made["tokens"].items() if group != "seeds"}
    if ctx.turn:
        ctx.turn.show({"type": "design", **made})
    result: Result = {"previewId": made["previewId"]}
    if "url" in made:
        result["url"] = made["url"]
    colours = made["tokens"].get("color", {})
    result["colors"] = {name: value for name, value in colours.items() if isinstance(value, dict)}
    return result


def _was_answered(turn: TurnFacts, preview_id: str) -> bool:
    """Tells whether the person has agreed since the preview was shown, on its card or in a message."""
    is_answered = True
    for name, args, result in turn.exchanges(since_message=True):
        if result.get("previewId") == preview_id:
            is_answered = False
        elif name == "confirmDesign" and args.get("previewId") == preview_id and result.get("ok"):
            is_answered = result["value"] not in _DECLINED
    return is_answered
