"""The documents and files of a new store. `sites/NAME.json` has what one starter adds to the kit."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from storewright.api.contracts.stores import Starter
from storewright.content.design.seeds import tokens_from
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.routing.addresses import PAGES
from storewright.content.words.table import is_shipped
from storewright.core.starters.kit import kit_document, kit_elements
from storewright.core.starters.pictures import picture
from storewright.core.starters.texts import texts_in, worded
from storewright.jsontext import Json

_ONLY_PAGES: Json = {"collections": [{"key": PAGES, "label": "Pages"}]}
_FILE = re.compile(r'"/files/([^"]+)"')


class Contents(NamedTuple):
    """Values by path, without the store's root, and bytes by name under /files/."""

    documents: dict[str, Json]
    files: dict[str, bytes]


def starter_contents(starter: Starter, name: str, locales: list[str]) -> Contents:
    default = locales[0]
    if starter == "bare":
        return Contents(_bare(name, default), {})
    source = (Path(__file__).parent / "sites" / f"{starter}.json").read_text("utf-8")
    site: dict[str, Json] = {"setup/data": _ONLY_PAGES} | json.loads(source)
    texts = _texts_by_locale(name, locales)
    documents = _structure([row["key"] for row in site["setup/data"]["collections"]], default)
    for path, values in site.items():
        if path.startswith("setup/"):
            documents[path] = worded(values, texts[default])
        else:
            documents |= {f"{locale}/{path}": worded(values, texts[locale]) for locale in texts}
    if web := site.get("setup/web"):
        descriptions = {locale: worded(web["description"], texts[locale]) for locale in texts}
        documents["setup/web"]["description"] = descriptions
    design = documents["setup/design"]
    design |= tokens_from(design["seeds"])
    return Contents(documents, {file: picture(file, design, name) for file in set(_FILE.findall(source))})


def _texts_by_locale(name: str, locales: list[str]) -> dict[str, dict[str, str]]:
    """A further language that does not ship gets no entries, so that it shows up as untranslated."""
    default, *others = locales
    # A link names the original's address, and the site leads each visitor to their own.
    facts = {
        key.replace(".slug", ".address"): f"/{slug}"
        for key, slug in texts_in(default).items()
        if key.endswith(".slug")
    }
    facts |= {"name": name, "today": datetime.now(UTC).date().isoformat()}
    return {locale: texts_in(locale) | facts for locale in (default, *filter(is_shipped, others))}


def _structure(collections: list[str], locale: str) -> dict[str, Json]:
    paths = [LAYOUT_PATH]
    for key in collections:
        paths += [f"schemas/{key}", f"templates/web/{key}"]
        if key != PAGES:
            paths.append(f"templates/web/general/{PAGES}/{key}")
    return {path: kit_document(path, locale) for path in paths} | kit_elements(locale)


def _bare(name: str, locale: str) -> dict[str, Json]:
    return {
        "setup/data": worded(_ONLY_PAGES, {}),
        f"schemas/{PAGES}": {"fields": [{"key": "title", "kind": "text"}, {"key": "body", "kind": "html"}]},
        f"{locale}/{PAGES}/home": {"title": name},
    }
