"""Text that differs only in its Unicode form is the same text."""

from unicodedata import normalize
from urllib.parse import quote

from hypothesis import given
from hypothesis import strategies as st

from storewright.content.documents.edits import apply_edits
from storewright.content.documents.spelling import composed
from tests.core.documents.test_reads import fill, listed
from tests.support.importing import uploaded


def nfd(text):
    return normalize("NFD", text)


async def shows(store, address, text):
    """Whether both forms of the address are a page with this text."""
    pages = [await store.page(quote(form)) for form in (address, nfd(address))]
    return all(page.status_code == 200 and text in page.text for page in pages)


async def test_an_address_is_one_address(store):
    categories = [{"key": "tea", "segments": {"en": nfd("thés")}}]
    await store.ok("registerCollection", {"key": "notes", "route": nfd("écrits"), "categories": categories})
    await store.write("en/notes/a", {"title": "Summer", "slug": nfd("été")})
    await store.write("en/pages/notes", {"title": "All notes"})
    # Neither composed nor decomposed, as Vietnamese keyboards type it.
    await store.write("en/pages/viet", {"title": "Viet", "slug": "vi\u00ea\u0323t"})
    await store.ok("publishSite")
    assert await shows(store, "/écrits/été", "Summer")
    assert await shows(store, "/écrits/thés", "All notes")
    assert await shows(store, "/việt", "Viet")
    for path, slug in [("en/notes/b", "été"), ("en/notes/b", "thés"), ("en/pages/b", "écrits/été")]:
        await store.refused("conflict", "updateStoreDocument", {"path": path, "values": {"slug": slug}})
    await store.refused("invalid", "registerCollection", {"key": "posts", "route": "écrits"})
    await store.write("en/pages/viet", {"slug": "moved"}, env="prod")
    assert (await store.page(quote("/việt"))).headers["location"].endswith("/moved")


async def test_an_id_is_one_id(store):
    for name in ("café", "한글"):
        assert (await store.write(nfd(f"en/notes/{name}"), {"title": "One"}))["path"] == f"en/notes/{name}"
        await store.write(f"en/notes/{name}", {"title": name})
        assert await store.values(nfd(f"en/notes/{name}")) == {"title": name}
    assert await listed(store) == ["café", "한글"]
    await store.write("elements/encadré", {"html": "<b>Boxed</b>"})
    block = {"type": "element", "id": nfd("encadré")}
    await store.write("en/pages/home", {"about": nfd("café"), "block": block})
    html = '{{#entry "notes" about}}{{title}}:{{eq title ../about}}{{/entry}} {{element block}}'
    await store.ok("writeWebTemplate", {"schemaId": "general/pages/home", "html": html})
    await store.ok("publishSite")
    page = (await store.page("/")).text
    assert "café:true" in page
    assert "Boxed" in page
    assert "in use" in (await store.ok("deleteStoreDocument", {"path": "elements/encadré"}))["warning"]


async def test_a_files_name_is_one_name(store):
    await uploaded(store, b"Menu", nfd("thé.txt"), private=False)
    assert await store.values(nfd("files/thé.txt")) == await store.values("files/thé.txt") is not None
    await store.ok("publishSite", {"paths": [nfd("files/thé.txt")]})
    assert await shows(store, "/files/thé.txt", "Menu")


async def test_filters_search_and_options_take_either_form(store):
    fields = [{"key": "glaze", "kind": "select", "options": ["céladon"]}]
    await store.ok("writeSchema", {"id": "notes", "fields": fields})
    words = {"glaze": "céladon", "title": "ガラス 한글 йод", "tags": ["été"]}
    other = {"glaze": nfd("céladon"), "title": nfd(words["title"]), "tags": [nfd("été")]}
    await fill(store, {"a": words, "b": other})
    assert await listed(store) == ["a", "b"]
    for form in (str, nfd):
        for where in (
            {"glaze": form("céladon")},
            {"title": form(words["title"])},
            {"title": {"contains": form("ЙОД")}},
            {"title": {"in": [form(words["title"])]}},
            {"tags": {"contains": form("été")}},
        ):
            assert await listed(store, where=where) == await listed(store, where=where, orderBy="title")
            assert await listed(store, where=where) == ["a", "b"]
        assert await listed(store, where={"glaze": {"!=": form("céladon")}}) == []
        assert len((await store.ok("searchStore", {"query": form("한글 ガ")}))["results"]) == 2


async def test_an_edit_finds_either_form_and_touches_nothing_else(store):
    await store.write("en/notes/a", {"text": nfd("Un thé, un café, un été") + " un été"})

    def edit(search):
        return {"path": "en/notes/a", "edits": [{"key": "text", "search": search, "replace": "lait"}]}

    await store.ok("updateStoreDocument", edit("café"))
    assert (await store.values("en/notes/a"))["text"] == nfd("Un thé, un lait, un été") + " un été"
    assert "ambiguous" in await store.refused("invalid", "updateStoreDocument", edit("été"))
    assert "changed nothing" in await store.refused("invalid", "updateStoreDocument", edit("the"))


LETTERS = st.lists(st.sampled_from(["a", " ", "é", *map(nfd, "éệ한ガ"), "한", "\u212b"]), max_size=30)


@given(LETTERS, LETTERS, st.integers(1, 30))
def test_long_text_is_composed_and_edited_as_short_text_is(before, after, repeats):
    before, after = "".join(before) * repeats, "".join(after) * repeats
    assert composed(before) == normalize("NFC", before)
    assert apply_edits({"t": before + nfd("ñ글") + after}, [("ñ글", "-")]) == {"t": f"{before}-{after}"}
