"""Scripts and style sheets among a store's files, and the pages that each is loaded on."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from storewright.jsontext import Json

# The key in setup/web. It maps an asset's id to its `CodeAsset`.
CODE_ASSETS = "codeAssets"


class _Closed(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", defer_build=True)


class AssetScope(_Closed):
    type: Literal["all-pages", "pages", "templates"] = "all-pages"
    page_ids: list[str] = Field(default_factory=list)
    template_ids: list[str] = Field(default_factory=list)


class Runtime(_Closed):
    enabled: bool = True
    priority: int = Field(default=100, description="Lower loads first.")
    scope: AssetScope = Field(default_factory=AssetScope)
    format: Literal["module", "classic"] = "module"
    placement: Literal["head", "body-end"] = "body-end"
    timing: Literal["immediate", "dom-ready", "idle"] = "dom-ready"
    run_in_canvas: bool = True


class CodeAsset(_Closed):
    url: str = Field(pattern=r"^/files/[\w%./~-]+$")
    type: Literal["script", "style"]
    runtime: Runtime


def asset_problems(assets: object) -> Iterator[str]:
    for name, asset in assets.items() if isinstance(assets, dict) else [("", assets)]:
        try:
            CodeAsset.model_validate(asset)
        except ValidationError:
            yield f'"{CODE_ASSETS}.{name[:60]}" is faulty; write it with site_write_code_asset'


def assets_on(web: Json, page_id: str | None, template_ids: set[str]) -> list[tuple[str, CodeAsset]]:
    """The assets that a page with these templates loads, in order, each with its id."""
    loaded = []
    for name, stored in (web.get(CODE_ASSETS) or {}).items():
        asset = CodeAsset.model_validate(stored)
        if asset.runtime.enabled and _covers(asset.runtime.scope, page_id, template_ids):
            loaded.append((name, asset))
    return sorted(loaded, key=lambda named: named[1].runtime.priority)


def _covers(scope: AssetScope, page_id: str | None, template_ids: set[str]) -> bool:
    if scope.type == "pages":
        return page_id in scope.page_ids
    if scope.type == "templates":
        return not template_ids.isdisjoint(scope.template_ids)
    return True
