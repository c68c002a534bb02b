import io
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

from storewright.content.design.tokens import resolved_tokens
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import general_keys
from storewright.content.guards.validation import Verdict, judge_entry, judge_structure
from storewright.content.routing.addresses import Routing
from storewright.core.render.page import render_page
from storewright.core.sample.contents import sample_documents, sample_files
from tests.fakes.site import sample_site

DOCUMENTS = sample_documents()
LOCALES = DOCUMENTS["store/sample"]["locales"]
PATHS = [DocPath.stored(path) for path in DOCUMENTS]
ENTRIES = [path for path in PATHS if path.is_content]
ELEMENTS = {path.id: DOCUMENTS[str(path)]["fields"] for path in PATHS if path.folder == "elements"}


def fields_of(path):
    return next(DOCUMENTS[f"schemas/{name}"] for name in path.schema_ids if f"schemas/{name}" in DOCUMENTS)[
        "fields"
    ]


@pytest.mark.parametrize("path", ENTRIES, ids=str)
async def test_every_entry_is_valid_translated_and_renders_cleanly(path):
    values, fields = DOCUMENTS[str(path)], fields_of(path)
    assert judge_entry(path, None, values, fields, LOCALES, ELEMENTS) == Verdict()
    assert values["jsonld"]["@type"]
    assert 50 <= len(values["seo"]["description"]) <= 160
    for locale in LOCALES:
        twin = DOCUMENTS[str(path.in_locale(locale))]
        assert all(twin.get(key) == values.get(key) for key in general_keys(fields))
    routing = Routing.of(DOCUMENTS["store/sample"], DOCUMENTS["setup/data"])
    address = routing.address(path.locale, path.collection, path.id, values)
    page = await render_page(sample_site(), address, check=True)
    assert (page.status, page.path, page.findings) == (200, str(path), [])
    assert page.html.count("<h1") == 1
    assert not re.search("https?:(?!//schema.org)", page.html)


@pytest.mark.parametrize("locale", LOCALES)
def test_titles_and_descriptions_are_distinct(locale):
    seo = [DOCUMENTS[str(path)]["seo"] for path in ENTRIES if path.locale == locale]
    assert len({each[key] for each in seo for key in ("title", "description")}) == 2 * len(seo)
    assert max(len(each["title"]) for each in seo) <= 60


def test_the_structure_would_pass_a_commit():
    for path in PATHS:
        if not path.is_content:
            assert judge_structure(path, None, DOCUMENTS[str(path)], LOCALES) == Verdict(), path


def test_both_locales_have_every_fixed_word():
    def shape(value):
        return {key: shape(inner) for key, inner in value.items()} if isinstance(value, dict) else None

    assert shape(DOCUMENTS["setup/translations"]["fr"]) == shape(DOCUMENTS["setup/translations"]["en"])


def test_the_css_uses_only_tokens_that_exist():
    css = "".join(values.get("css", "") for values in DOCUMENTS.values())
    assert set(re.findall(r"var\((--[\w-]+)", css)) <= set(resolved_tokens({}, "light"))


@pytest.mark.parametrize("path", [path for path, values in DOCUMENTS.items() if "sample" in values])
async def test_elements_and_the_invoice_render_their_samples(path):
    site, values = sample_site(), DOCUMENTS[path]
    html = values.get("html") or values["subject"] + values["data"]
    site.documents |= {"templates/web/general/pages/try": {"html": html}, "en/pages/try": values["sample"]}
    page = await render_page(site, "/try", check=True)
    assert (page.status, page.findings) == (200, [])


def test_every_file_is_used_and_well_formed():
    for name, data in sample_files().items():
        if name == "share.png":
            assert Image.open(io.BytesIO(data)).size == (1200, 630)
        else:
            assert ElementTree.fromstring(data).tag.endswith("svg")
        assert f"/files/{name}" in str(DOCUMENTS)
