"""The Site scope's lists of what a page can be built from."""

from typing import Literal

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.ai.tools.scopes.snapshots import SiteSnapshot
from storewright.api.shapes import Shape
from storewright.content.design.tokens import resolved_tokens
from storewright.content.fields.kinds import kind_of

BREAKPOINTS = {"mobile": 375, "tablet": 768, "desktop": 1440}
_FAMILIES = {"colors": "color", "typography": "text", "spacing": "space", "fonts": "font"}
# Category, whether it has children, and its usual props.
_MODULES = {
    "section": ("layout", True, []),
    "div": ("layout", True, []),
    "ul": ("layout", True, []),
    "h2": ("text", True, ["text", "tag"]),
    "p": ("text", True, ["text", "html"]),
    "a": ("text", True, ["text", "href", "target"]),
    "button": ("interactive", True, ["text", "type"]),
    "details": ("interactive", True, ["open"]),
    "img": ("media", False, ["src", "alt"]),
    "video": ("media", True, ["src", "poster", "controls"]),
}
_LOOP_USAGE = '{{#list "COLLECTION" order="KEY desc" limit=6}}<a href="{{@url}}">{{title}}</a>{{/list}}'


class ByCategory(Shape):
    category: str | None = None


class ByFamily(Shape):
    family: Literal["colors", "typography", "spacing", "fonts"] | None = None


@scope_tool("site_list_modules", "read", browser=False)
async def list_modules(buffer: DocumentBuffer, args: ByCategory) -> Result:
    """What can be inserted: common elements (any other HTML will do too), and the store's components."""
    modules: list[Result] = [
        {
            "id": f"base.{tag}",
            "name": tag,
            "category": category,
            "canHaveChildren": has_children,
            "props": props,
        }
        for tag, (category, has_children, props) in _MODULES.items()
    ]
    async for element in buffer.listed("elements", fields=["name", "fields"]):
        name = element["id"]
        modules.append(
            {
                "id": name,
                "name": element["values"].get("name") or name,
                "category": "components",
                "canHaveChildren": False,
                "props": [field["key"] for field in element["values"].get("fields", [])],
                "usage": f'{{{{element "{name}" KEY="…"}}}}',
            }
        )
    if args.category:
        modules = [each for each in modules if each["category"] == args.category.lower()]
    return {"modules": modules}


@scope_tool("site_list_tokens", "read", browser=False)
async def list_tokens(buffer: DocumentBuffer, args: ByFamily) -> Result:
    """The design tokens. Use each one's ref in CSS."""
    design = await buffer.values("setup/design")
    families = {family: group for family, group in _FAMILIES.items() if args.family in (None, family)}
    await buffer.show("setup/design", families.values())
    light = resolved_tokens(design, "light")
    dark = resolved_tokens(design, "dark")

    def described(name: str) -> Result:
        token: Result = {"cssVar": name, "ref": f"var({name})", "value": light[name]}
        if dark[name] != light[name]:
            token["darkValue"] = dark[name]
        return token

    tokens = {
        family: [described(name) for name in light if name.startswith(f"--{group}-")]
        for family, group in families.items()
    }
    return {"tokens": tokens}


@scope_tool("site_list_post_types", "read", browser=False)
async def list_post_types(buffer: DocumentBuffer, args: Shape) -> Result:
    """The collections whose entries have pages."""
    return {
        "postTypes": [
            {
                "slug": row["key"],
                "label": row.get("label"),
                "routeBase": f"/{row['route']}",
                "kind": "postType",
            }
            for row in await buffer.collections()
            if row.get("route")
        ]
    }


@scope_tool("site_list_loop_sources", "read", browser=False)
async def list_loop_sources(buffer: DocumentBuffer, args: Shape) -> Result:
    """The collections that a loop can repeat over, with the marker for each field."""
    tables = []
    for row in await buffer.collections():
        fields = (await buffer.values(f"schemas/{row['key']}")).get("fields", [])
        shown = [{"id": f["key"], "placeholder": kind_of(f).tag % f["key"]} for f in fields]
        tables.append({"id": row["key"], "label": row.get("label"), "fields": shown})
    return {
        "usage": _LOOP_USAGE,
        "sources": [{"id": "data.rows"}, {"id": "site.pages"}],
        "dataTables": tables,
    }


@scope_tool("site_list_breakpoints", "read", browser=False)
async def list_breakpoints(buffer: DocumentBuffer, args: Shape) -> Result:
    """The widths at which the editor shows a page, and which is active."""
    return {
        "activeBreakpointId": SiteSnapshot.parse(buffer.ctx.editor).active_breakpoint_id,
        "breakpoints": [
            {"id": name, "label": name.title(), "width": width, "mediaQuery": f"(max-width: {width}px)"}
            for name, width in BREAKPOINTS.items()
        ],
    }
