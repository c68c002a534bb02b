"""What the documents under `setup/` must look like."""

import re
from collections.abc import Iterator

from storewright.content.commerce.settings import commerce_problems
from storewright.content.design.tokens import design_problems
from storewright.content.documents.moments import zone_named
from storewright.content.documents.paths import REGISTRY, WEB_SETTINGS, DocPath
from storewright.content.forms.definitions import EMAIL
from storewright.content.routing.collections import registry_problems
from storewright.jsontext import Json, are_texts

_MAX_RECIPIENTS = 5
_FILE_ADDRESS = re.compile(r"(/(?![/\\])|https?://)[^\x00-\x1f]*")


def setup_problems(path: DocPath, values: Json, locales: list[str]) -> Iterator[str]:
    if path == REGISTRY:
        yield from registry_problems(values, locales)
    elif path == WEB_SETTINGS:
        yield from _web_problems(values)
    elif path == DocPath("setup", "design"):
        yield from design_problems(values)
    elif path == DocPath("setup", "commerce"):
        yield from commerce_problems(values)


def _web_problems(values: Json) -> Iterator[str]:
    for key in ("favicon", "shareImage"):
        source = values[key].get("src") if isinstance(values.get(key), dict) else values.get(key)
        if values.get(key) and not (isinstance(source, str) and _FILE_ADDRESS.fullmatch(source)):
            yield f'"{key}" must be an image, or its address such as "/files/picture.png"'
    if not isinstance(tags := values.get("headTags") or "", str) and not are_texts(tags):
        yield '"headTags" must be HTML, as one text or a list of texts'
    if values.get("timeZone") and zone_named(values["timeZone"]) is None:
        yield '"timeZone" must be an IANA name, such as "Europe/Paris" or "America/New_York"'
    sitemap = values.get("sitemap") or {}
    if not isinstance(sitemap, dict) or not are_texts(sitemap.get("collections") or []):
        yield '"sitemap" must be {"collections": [the keys of collections]}'
    if values.get("codeAssets"):
        from storewright.content.files.code_assets import asset_problems

        yield from asset_problems(values["codeAssets"])
    notify = values.get("notify") or []
    if not are_texts(notify) or len(notify) > _MAX_RECIPIENTS or not all(map(EMAIL.fullmatch, notify)):
        yield f'"notify" must list up to {_MAX_RECIPIENTS} e-mail addresses'
