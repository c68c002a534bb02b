"""The Site scope's tools for the site-wide sheet and the design tokens."""

import re
from typing import Annotated, Literal

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.nodes.identity import NODES
from storewright.content.nodes.tree import Tree
from storewright.content.paths import LAYOUT_PATH
from storewright.content.sheet import Sheet
from storewright.content.tokens import DEFAULTS
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.tools.scopes.documents import TEMPLATES, layout_of
from storewright.tools.scopes.entries import name_from
from storewright.tools.scopes.fonts import install_font
from storewright.tools.scopes.nodes import remove_class_from
from storewright.tools.scopes.workbench import Workbench, scope_tool

_DESIGN = "setup/design"
Texts = Annotated[list[str], Field(max_length=100)]
Ratio = Annotated[float, Field(ge=1, le=3)]


class ApplyCss(Shape):
    operation: Literal["merge", "replace", "remove-properties", "delete"]
    css: str = Field("", max_length=200_000, description="For merge and replace.")
    selectors: Texts = Field(
        default_factory=list, description="For the other two; exactly as they are written."
    )
    properties: Texts = Field(default_factory=list)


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
    variable: str | None = Field(None, max_length=60)
    fallback: str = Field("sans-serif", description="A CSS font list.")
    google_family: str | None = Field(
        None, pattern=r"^[A-Za-z0-9 ]{1,60}$", description="Copied into the store."
    )
    variants: list[Annotated[str, Field(pattern=r"^[1-9]00(i|italic)?$")]] = Field(
        ["400", "700"], min_length=1, max_length=6
    )
    subsets: list[str] = Field(["latin"], max_length=4)
    family_id: str | None = Field(
        None, pattern=r"^[\w -]{1,60}$", description="A family that is loaded already."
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
        None, max_length=30, description="For a second scale beside the usual."
    )
    steps: str | None = Field(None, max_length=200, description="Names, from the smallest, with commas.")
    base_scale_index: int | None = Field(None, ge=0)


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


@scope_tool("site_apply_css", "write", "styles.write")
async def apply_css(bench: Workbench, args: ApplyCss) -> Json:
    """Change the site-wide sheet. merge lays declarations over a selector's; replace makes them its only
    ones; delete also takes a deleted class off every node."""
    needed = {"delete": ["selectors"], "remove-properties": ["selectors", "properties"]}.get(
        args.operation, ["css"]
    )
    if not all(getattr(args, name) for name in needed):
        raise ApiError("invalid", f"{args.operation} needs {' and '.join(needed)}.")
    layout = await layout_of(bench)
    sheet = Sheet.of(layout.get("css", ""))
    defined = sheet.classes
    if args.operation == "delete":
        sheet.delete(args.selectors)
    elif args.operation == "remove-properties":
        sheet.remove_properties(args.selectors, args.properties)
    else:
        sheet.apply(args.css, args.operation)
    await bench.put(LAYOUT_PATH, layout | {"css": str(sheet)})
    if gone := {name for name in defined - sheet.classes if f".{name}" in args.selectors}:
        await _unassign(bench, gone)
    return dict(sheet.counts)


async def _unassign(bench: Workbench, classes: set[str]) -> None:
    for path in [
        each["path"] for f in (TEMPLATES, "elements") async for each in bench.listed(f, fields=["name"])
    ]:
        values = await bench.find(path) or {}
        # A class that the template's own CSS styles is still in use there.
        names = {name for name in classes if name in values.get("html", "")} - Sheet.of(
            values.get("css", "")
        ).classes
        if names:
            tree = Tree(values["html"], values.get(NODES))
            keys = [tree.key_of(element) for element in tree.parsed.elements]
            if sum(remove_class_from(tree, key, name) for key in keys for name in sorted(names)):
                await bench.put(path, values | {"html": tree.source, NODES: tree.kept})


async def _set_tokens(bench: Workbench, group: str, tokens: Json) -> dict[str, str]:
    """Returns "created" or "updated" for each."""
    design = await bench.find(_DESIGN) or {}
    old = design.get(group) or {}
    await bench.put(_DESIGN, design | {group: old | tokens})
    return {name: "updated" if name in old or name in DEFAULTS[group] else "created" for name in tokens}


def _name_in(group: str, text: str) -> str:
    return re.sub(f"^{group}-", "", name_from(text))


@scope_tool("site_set_color_tokens", "write", "styles.write")
async def set_color_tokens(bench: Workbench, args: SetColors) -> Json:
    """Create or change colour tokens. Give a darkValue too, or dark mode keeps the one it has."""
    old, tokens = (await bench.find(_DESIGN) or {}).get("color") or {}, {}
    for token in args.tokens:
        name = _name_in("color", token.slug)
        kept = old[name].get("dark") if isinstance(old.get(name), dict) else None
        dark = token.light_value if token.dark_mode_enabled is False else token.dark_value or kept
        tokens[name] = {"light": token.light_value} | ({"dark": dark} if dark else {})
    actions = await _set_tokens(bench, "color", tokens)
    return {
        "tokens": [
            {"slug": name, "ref": f"var(--color-{name})", "action": did} for name, did in actions.items()
        ]
    }


@scope_tool("site_set_font_tokens", "write", "styles.write")
async def set_font_tokens(bench: Workbench, args: SetFonts) -> Json:
    """Create or change font tokens. A Google font is downloaded once, and then served from the site."""
    rows = []
    for token in args.tokens:
        name, family = _name_in("font", token.variable or token.name), token.google_family or token.family_id
        stack = f'"{family}", {token.fallback}' if family else token.fallback
        row: Json = {"name": token.name, "variable": f"--font-{name}", "ref": f"var(--font-{name})"}
        if token.google_family:
            faces, layout = (
                await install_font(bench.ctx, token.google_family, token.variants, token.subsets),
                await layout_of(bench),
            )
            (sheet := Sheet.of(layout.get("css", ""))).apply(faces, "skip")
            await bench.put(LAYOUT_PATH, layout | {"css": str(sheet)})
            row["installed"] = True
        rows.append(row | {"action": (await _set_tokens(bench, "font", {name: stack}))[name]})
    return {"tokens": rows}


async def _set_scale(bench: Workbench, group: str, scale: Scale, ends: list[tuple[float, float]]) -> Json:
    from storewright.content.palette import fluid

    steps = [name_from(step) for step in scale.steps.split(",")] if scale.steps else list(DEFAULTS[group])
    base = scale.base_scale_index
    base = (steps.index("md") if "md" in steps else len(steps) // 2) if base is None else base
    if base >= len(steps):
        raise ApiError("invalid", f"baseScaleIndex must be below {len(steps)}, the number of steps.")
    convention = name_from(scale.naming_convention or scale.group_id or group)
    prefix = "" if convention == group else f"{convention}-"
    tokens = {
        prefix + s: fluid(*(size * ratio ** (n - base) for size, ratio in ends)) for n, s in enumerate(steps)
    }
    actions = await _set_tokens(bench, group, tokens)
    named = {"groupId": convention, "namingConvention": convention, "action": actions[prefix + steps[base]]}
    return named | {"generatedVars": [f"--{group}-{name}" for name in tokens]}


@scope_tool("site_set_type_scale", "write", "styles.write")
async def set_type_scale(bench: Workbench, args: TypeScale) -> Json:
    """Make the fluid --text-* tokens from a size and a ratio at two screen widths."""
    return await _set_scale(
        bench, "text", args, [(end.font_size, end.scale_ratio) for end in (args.min, args.max)]
    )


@scope_tool("site_set_spacing_scale", "write", "styles.write")
async def set_spacing_scale(bench: Workbench, args: SpaceScale) -> Json:
    """Make the fluid --space-* tokens from a size and a ratio at two screen widths."""
    return await _set_scale(
        bench, "space", args, [(end.size, end.scale_ratio) for end in (args.min, args.max)]
    )


TOOLS = (apply_css, set_color_tokens, set_font_tokens, set_type_scale, set_spacing_scale)
