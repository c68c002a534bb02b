"""The Site scope's tools for the design tokens."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import layout_of
from storewright.ai.tools.scopes.entries import name_from
from storewright.ai.tools.scopes.fonts import install_font
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.api.shapes import Shape
from storewright.content.design.sheet import Sheet
from storewright.content.design.tokens import DEFAULTS
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.errors import ApiError

_DESIGN = "setup/design"
Ratio = Annotated[float, Field(ge=1, le=3)]


class ColorToken(Shape):
    slug: str = Field(max_length=60, description='"primary" is var(--color-primary).')
    light_value: str
    dark_value: str | None = None
    dark_mode_enabled: bool | None = None
    category: str | None = None


class SetColors(Shape):
    tokens: list[ColorToken] = Field(min_length=1, max_length=100)


class FontToken(Shape):
    name: str = Field(max_length=60, description='Such as "heading" or "body".')
    variable: str | None = Field(default=None, max_length=60)
    fallback: str = Field(default="sans-serif", description="A CSS font list.")
    google_family: str | None = Field(
        default=None, pattern=r"^[A-Za-z0-9 ]{1,60}$", description="Copied into the store."
    )
    variants: list[Annotated[str, Field(pattern=r"^[1-9]00(i|italic)?$")]] = Field(
        default=["400", "700"], min_length=1, max_length=6
    )
    subsets: list[str] = Field(default=["latin"], max_length=4)
    family_id: str | None = Field(
        default=None, pattern=r"^[\w -]{1,60}$", description="A family that is loaded already."
    )


class SetFonts(Shape):
    tokens: list[FontToken] = Field(min_length=1, max_length=6)


class TypeEnd(Shape):
    font_size: float = Field(gt=0, le=100, description="Of the base step, in pixels.")
    scale_ratio: Ratio


class SpaceEnd(Shape):
    size: float = Field(gt=0, le=200, description="Of the base step, in pixels.")
    scale_ratio: Ratio


class Scale(Shape):
    group_id: str | None = None
    naming_convention: str | None = Field(
        default=None, max_length=30, description="For a second scale beside the usual."
    )
    steps: str | None = Field(
        default=None, max_length=200, description="Names, from the smallest, with commas."
    )
    base_scale_index: int | None = Field(default=None, ge=0)


class TypeScale(Scale):
    min: TypeEnd = Field(
        default_factory=lambda: TypeEnd.parse({"fontSize": 16, "scaleRatio": 1.18}), description="On a phone."
    )
    max: TypeEnd = Field(
        default_factory=lambda: TypeEnd.parse({"fontSize": 17, "scaleRatio": 1.3}),
        description="On a desktop.",
    )


class SpaceScale(Scale):
    min: SpaceEnd = Field(
        default_factory=lambda: SpaceEnd.parse({"size": 16, "scaleRatio": 1.4}), description="On a phone."
    )
    max: SpaceEnd = Field(
        default_factory=lambda: SpaceEnd.parse({"size": 16, "scaleRatio": 1.55}), description="On a desktop."
    )


async def _set_tokens(buffer: DocumentBuffer, group: str, tokens: Mapping[str, object]) -> dict[str, str]:
    """Sets these tokens of the group, and returns "created" or "updated" for each."""
    design = await buffer.values(_DESIGN)
    old = design.get(group) or {}
    await buffer.put(_DESIGN, design | {group: {**old, **tokens}})
    return {name: "updated" if name in old or name in DEFAULTS[group] else "created" for name in tokens}


def _name_in(group: str, text: str) -> str:
    return re.sub(f"^{group}-", "", name_from(text))


def _dark_value(token: ColorToken, stored: object) -> str | None:
    if token.dark_mode_enabled is False:
        return token.light_value
    if token.dark_value:
        return token.dark_value
    return stored.get("dark") if isinstance(stored, dict) else None


@scope_tool("site_set_color_tokens", "write", "styles.write")
async def set_color_tokens(buffer: DocumentBuffer, args: SetColors) -> Result:
    """Create or change colour tokens. Give a darkValue too, or dark mode keeps the one it has."""
    old = (await buffer.values(_DESIGN)).get("color") or {}
    tokens = {}
    for token in args.tokens:
        name = _name_in("color", token.slug)
        tokens[name] = {"light": token.light_value}
        if dark := _dark_value(token, old.get(name)):
            tokens[name]["dark"] = dark
    actions = await _set_tokens(buffer, "color", tokens)
    return {
        "tokens": [
            {"slug": name, "ref": f"var(--color-{name})", "action": did} for name, did in actions.items()
        ]
    }


@scope_tool("site_set_font_tokens", "write", "styles.write", rehearsable=False)
async def set_font_tokens(buffer: DocumentBuffer, args: SetFonts) -> Result:
    """Create or change font tokens. A Google font is downloaded once, and then served from the site."""
    rows = []
    for token in args.tokens:
        name = _name_in("font", token.variable or token.name)
        family = token.google_family or token.family_id
        stack = f'"{family}", {token.fallback}' if family else token.fallback
        row: Result = {"name": token.name, "variable": f"--font-{name}", "ref": f"var(--font-{name})"}
        if token.google_family:
            faces = await install_font(buffer.ctx, token.google_family, token.variants, token.subsets)
            layout = await layout_of(buffer)
            sheet = Sheet.of(layout.get("css", ""))
            sheet.apply(faces, "skip")
            await buffer.put(LAYOUT_PATH, layout | {"css": str(sheet)})
            row["installed"] = True
        actions = await _set_tokens(buffer, "font", {name: stack})
        row["action"] = actions[name]
        rows.append(row)
    return {"tokens": rows}


async def _set_scale(
    buffer: DocumentBuffer, group: str, scale: Scale, ends: list[tuple[float, float]]
) -> Result:
    """Sets a token for each step. `ends` are the base size and the ratio, on a phone and on a desktop."""
    from storewright.content.design.palette import fluid

    steps = [name_from(step) for step in scale.steps.split(",")] if scale.steps else list(DEFAULTS[group])
    base = scale.base_scale_index
    if base is None:
        base = steps.index("md") if "md" in steps else len(steps) // 2
    if base >= len(steps):
        raise ApiError("invalid", f"baseScaleIndex must be below {len(steps)}, the number of steps.")
    convention = name_from(scale.naming_convention or scale.group_id or group)
    prefix = "" if convention == group else f"{convention}-"
    tokens = {}
    for place, step in enumerate(steps):
        on_phone, on_desktop = (size * ratio ** (place - base) for size, ratio in ends)
        tokens[prefix + step] = fluid(on_phone, on_desktop)
    actions = await _set_tokens(buffer, group, tokens)
    return {
        "groupId": convention,
        "namingConvention": convention,
        "action": actions[prefix + steps[base]],
        "generatedVars": [f"--{group}-{name}" for name in tokens],
    }


@scope_tool("site_set_type_scale", "write", "styles.write")
async def set_type_scale(buffer: DocumentBuffer, args: TypeScale) -> Result:
    """Make the fluid --text-* tokens from a size and a ratio at two screen widths."""
    return await _set_scale(
        buffer, "text", args, [(end.font_size, end.scale_ratio) for end in (args.min, args.max)]
    )


@scope_tool("site_set_spacing_scale", "write", "styles.write")
async def set_spacing_scale(buffer: DocumentBuffer, args: SpaceScale) -> Result:
    """Make the fluid --space-* tokens from a size and a ratio at two screen widths."""
    return await _set_scale(
        buffer, "space", args, [(end.size, end.scale_ratio) for end in (args.min, args.max)]
    )
