"""What `{{@head}}` writes after the metadata: the page's CSS, its scripts, and the store's own tags."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from storewright.content.design.css import SCOPE_ATTRIBUTE, scope_selector, style_tag
from storewright.content.design.tokens import token_sheet
from storewright.core.render import players
from storewright.core.render.engine import forms, paging
from storewright.core.render.engine.state import PageState, Template
from storewright.core.render.values import text_of

_SCRIPT_BREAKERS = re.compile(r"<(?=/script|!--)", re.IGNORECASE)
# A wrapper has no box, so a fragment's elements take part in the layout around it.
_WRAPPER_CSS = f":where([{SCOPE_ATTRIBUTE}]){{display:contents}}"


async def styles_and_scripts(page: PageState, layout: Template, page_id: str | None, html: str) -> list[str]:
    """The tags for the fragments that this page showed. Call it once they have all rendered."""
    elements = [template for template in page.used.values() if template.path.startswith("elements/")]
    shared = (await page.site.reader.read("setup/elements") if elements else None) or {}
    # "Load more" may bring embeds that this page does not have.
    has_embeds = 'class="sw-embed' in html or paging.MORE_ATTRIBUTE in html
    sheets = [
        f"{_token_sheet(json.dumps(page.site.setup['design']))}\n{_WRAPPER_CSS}",
        forms.CSS if page.forms.shown else "",
        players.CSS if has_embeds else "",
        layout.css,
        text_of(shared.get("css")),
        *(template.css for template in page.used.values()),
    ]
    scripts = [
        text_of(shared.get("js")),
        *(_per_placement(element) for element in elements if element.js.strip()),
        players.SCRIPT if has_embeds else "",
        paging.SCRIPT if "next" in page.paging.links else "",
    ]
    own = page.site.setup["web"].get("headTags") or []
    return [
        *(style_tag(sheet) for sheet in sheets if sheet.strip()),
        *(_script_tag(script) for script in scripts if script.strip()),
        *_asset_tags(page, page_id),
        *map(text_of, own if isinstance(own, list) else [own]),
    ]


@lru_cache(maxsize=32)
def _token_sheet(design: str) -> str:
    return token_sheet(json.loads(design))


def _asset_tags(page: PageState, page_id: str | None) -> Iterator[str]:
    if not page.site.setup["web"].get("codeAssets"):
        return
    from storewright.content.files.code_assets import assets_on

    templates = {"layout", *(path.removeprefix("templates/web/") for path in page.used)}
    for _, asset in assets_on(page.site.setup["web"], page_id, templates):
        runtime = asset.runtime
        kind = "module" if runtime.format == "module" else "text/javascript"
        marks = "" if runtime.run_in_canvas else " data-sw-live-only"
        if asset.type == "style":
            yield f'<link rel="stylesheet" href="{asset.url}">'
        elif runtime.timing == "idle":
            properties = json.dumps({"src": asset.url, "type": kind})
            load = f'Object.assign(document.createElement("script"), {properties})'
            later = f"(window.requestIdleCallback ?? setTimeout)(() => document.head.append({load}))"
            yield f'<script type="module"{marks}>{later}</script>'
        else:
            # Deferred, a script runs as it would at the end of the body.
            waits = (runtime.placement, runtime.timing) != ("head", "immediate")
            defer = " defer" if waits else ""
            yield f'<script type="{kind}" src="{asset.url}"{defer}{marks}></script>'


def _per_placement(element: Template) -> str:
    """An element's script, run once for each placement, those that "load more" brings included."""
    return (
        "((seen, run) => {\n"
        f"const start = () => document.querySelectorAll({json.dumps(scope_selector(element.path))})"
        ".forEach((root) => seen.has(root) || (seen.add(root), run(root)));\n"
        f'start(); document.addEventListener("{paging.MORE_EVENT}", start);\n'
        f"}})(new WeakSet(), async (root) => {{\n{element.js}\n}});"
    )


def _script_tag(script: str) -> str:
    """A script as a module, so that it waits for the document and its names and errors are its own."""
    safe = _SCRIPT_BREAKERS.sub(r"\\x3C", script)
    return f'<script type="module">{safe}</script>'
