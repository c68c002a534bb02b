"""Adds parts of the kit to a store that has a site already. Nothing that the store has is replaced."""

from storewright.api.contracts import kit as routes
from storewright.api.contracts.kit import AddedKit, AddKitBody
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.routing.addresses import PAGES
from storewright.content.templates.blank import unless_blank
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.documents.staging import stage_edit
from storewright.core.starters.kit import fitted_to, kit_document, kit_elements
from storewright.errors import ApiError
from storewright.jsontext import Json

_SECTIONS: Json = {"key": "sections", "kind": "list", "label": "Sections", "of": {"kind": "element"}}
_SHOW_SECTIONS = "{{#if sections}}{{#each sections}}{{element this}}{{/each}}{{/if}}"


@implements(routes.ADD_KIT)
async def add_kit(call: Call, body: AddKitBody) -> AddedKit:
    async def plan(draft: Draft) -> AddedKit:
        locale = await draft.default_locale()
        layout = await _values(draft, LAYOUT_PATH)
        for path, values in kit_elements(locale).items():
            if await _values(draft, path) is None:
                await _write(draft, path, fitted_to(layout, values))
        template = f"templates/web/{PAGES}"
        if await _values(draft, template) is None:
            await _write(draft, template, fitted_to(layout, kit_document(template, locale)))
        for name in (PAGES, *(f"general/{PAGES}/{page}" for page in body.pages)):
            await _declare_sections(draft, f"schemas/{name}")
            await _show_sections(draft, f"templates/web/{name}")
        return {"changeId": draft.change.id, "written": list(map(str, draft.changed))}

    return await commit_request(call, body, plan)


async def _declare_sections(draft: Draft, path: str) -> None:
    if (schema := await _values(draft, path)) is None:
        return
    declared = next((field for field in schema["fields"] if field["key"] == "sections"), None)
    if declared is None:
        await _write(draft, path, {"fields": [*schema["fields"], _SECTIONS]})
    elif (declared.get("of") or {}).get("kind") != "element":
        raise ApiError("conflict", 'These pages have a field "sections" for something else. Rename it first.')


async def _show_sections(draft: Draft, path: str) -> None:
    template = await _values(draft, path)
    if "/general/" in path:
        template = unless_blank(template)
    if template is not None and "#each sections" not in (html := template.get("html", "")):
        await _write(draft, path, {"html": f"{html.rstrip()}\n{_SHOW_SECTIONS}\n"})


async def _values(draft: Draft, name: str) -> Json | None:
    return await draft.values(await draft.path(name))


async def _write(draft: Draft, name: str, values: Json) -> None:
    await stage_edit(draft, await draft.path(name), lambda path, start, warnings: start | values, [])
