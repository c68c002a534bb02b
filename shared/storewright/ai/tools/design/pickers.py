"""Tools that pause a turn with a card. What one returns is added to its card; its result is the answer."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.shapes import Shape

# Of fonts that devices already have, so that a design needs no download.
FONTS = {
    "system": 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
    "geometric": 'Avenir, "Century Gothic", Montserrat, "URW Gothic", sans-serif',
    "humanist": 'Seravek, "Gill Sans", Calibri, "DejaVu Sans", sans-serif',
    "rounded": 'ui-rounded, "Arial Rounded MT Bold", Quicksand, sans-serif',
    "bookish": '"Iowan Old Style", "Palatino Linotype", Palatino, Georgia, serif',
    "elegant": 'Didot, "Bodoni MT", "Noto Serif Display", Georgia, serif',
    "slab": 'Rockwell, "Roboto Slab", "DejaVu Serif", serif',
    "typewriter": 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace',
}


def _as_colour(text: str) -> str:
    from storewright.content.design.palette import as_hex

    if (colour := as_hex(text)) is None:
        raise ValueError('give a colour such as "#1a6b54"')
    return colour


Colour = Annotated[str, Field(max_length=100), AfterValidator(_as_colour)]
Words = Annotated[str, Field(min_length=1, max_length=200)]


class Question(Shape):
    question: str = Field(default="", max_length=300, description="In the person's language.")


class PickColor(Question):
    suggestions: list[Colour] = Field(default_factory=list, max_length=12)


class PickFont(Question):
    role: Literal["heading", "body"] = "heading"
    suggestions: list[Words] = Field(default_factory=list, max_length=8, description="Beside the usual ones.")


class PickChoice(Question):
    options: list[Words] = Field(min_length=2, max_length=8)
    multiple: bool = False


class PreviewId(Shape):
    preview_id: str = Field(max_length=100)


@tool("pickColor", "interactive", toolset="design", only_on=("agent",))
async def pick_color(ctx: ToolContext, args: PickColor) -> Result:
    """Let the person choose a colour."""
    return {}


@tool("pickFont", "interactive", toolset="design", only_on=("agent",))
async def pick_font(ctx: ToolContext, args: PickFont) -> Result:
    """Let the person choose a font. The answer goes to previewDesign as it is."""
    own = {name: FONTS.get(name.lower(), name) for name in args.suggestions}
    return {"fonts": [{"name": name, "stack": stack} for name, stack in (own | FONTS).items()]}


@tool("pickRadius", "interactive", toolset="design", only_on=("agent",))
async def pick_radius(ctx: ToolContext, args: Question) -> Result:
    """Let the person choose how round corners are, in pixels."""
    return {"radii": [0, 4, 8, 14, 24]}


@tool("pickChoice", "interactive", toolset="design", only_on=("agent",))
async def pick_choice(ctx: ToolContext, args: PickChoice) -> Result:
    """Let the person choose among a few options."""
    return {}


@tool("confirmDesign", "interactive", "styles.write", asks_consent=True, toolset="design", only_on=("agent",))
async def confirm_design(ctx: ToolContext, args: PreviewId) -> Result:
    """Ask whether to use a previewed design. The answer is "allow", "deny", or what to change."""
    from storewright.api.contracts import previews

    preview = await ctx.store.call(previews.READ_DESIGN, preview_id=args.preview_id)
    return {"html": preview["html"]}
