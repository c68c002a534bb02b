"""Scripts and style sheets among a store's files, and the pages that each is loaded on."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from storewright.jsontext import Json

# The key in setup/web. It maps an asset's id to its `CodeAsset`.
CODE_ASSETS = "codeAssets"


class _Closed(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", defer_build=True)


class Scope(_Closed):
    type: Literal["all-pages", "pages", "templates"] = "all-pages"
    page_ids: list[str] = Field(default_factory=list)
    template_ids: list[str] = Field(default_factory=list)


class Runtime(_Closed):
    enabled: bool = True
    priority: int = Field(default=100, description="Lower loads first.")
    scope: Scope = Field(default_factory=Scope)
    format: Literal["module", "classic"] = "module"
    placement: Literal["head", "body-end"] = "body-end"
    timing: Literal["immediate", "dom-ready", "idle"] = "dom-ready"
    run_in_canvas: bool = True


class CodeAsset(_Closed):
    url: str = Field(pattern=r"^/files/[\w%./~-]+$")
    type: Literal["script", "style"]
    runtime: Runtime


def asset_problems(assets: Any) -> Iterator[str]:
    for name, asset in assets.items() if isinstance(assets, dict) else [("", assets)]:
        try:
            CodeAsset.model_validate(asset)
        except ValidationError:
            yield f'"{CODE_ASSETS}.{name[:60]}" is faulty; write it with site_write_code_asset'


def assets_on(web: Json, page_id: str | None, template_ids: set[str]) -> list[tuple[str, CodeAsset]]:
    """Those that a page with these templates loads, in order."""
    assets = [(name, CodeAsset.model_validate(each)) for name, each in (web.get(CODE_ASSETS) or {}).items()]

    def applies(runtime: Runtime) -> bool:
        scope = runtime.scope
        within = {
            "pages": page_id in scope.page_ids,
            "templates": bool(template_ids & set(scope.template_ids)),
        }
        return runtime.enabled and within.get(scope.type, True)

    return sorted((each for each in assets if applies(each[1].runtime)), key=lambda e: e[1].runtime.priority)
