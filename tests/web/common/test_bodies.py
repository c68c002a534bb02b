"""JSON with too many values is refused on every way in, and the fullest legal documents still work."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storewright.content.documents.limits import JsonParser
from storewright.errors import ApiError
from tests.support import services
from tests.support.bulk import compact, nested, ways_in
from tests.support.install import OWNER, bearer

ZEROS = [0] * 1_200_000


async def post(install, path, body):
    headers = bearer(OWNER) | {"Content-Type": "application/json"}
    return await install.http.post(install.url + path, content=compact(body), headers=headers)


@pytest.mark.parametrize(
    "values", [{"a": ZEROS}, nested(ZEROS, 58), {"a": [[]] * 600_000}], ids=["flat", "deep", "lists"]
)
async def test_too_many_values_are_refused_on_every_way_in(store, values):
    for way, (_, path, body) in ways_in("plain", values).items():
        assert "more than 500,000 values" in (await post(store, path, body)).text, way
    assert await store.values("en/notes/big") is None


async def test_a_visitor_a_service_and_a_backup_cannot_send_them_either(shop):
    cart = await shop.http.post(
        f"{shop.site_url}/cart",
        content=compact({"add": ZEROS}),
        headers={"Host": "sample.localhost", "Content-Type": "application/json"},
    )
    assert "A request is at most" in cart.text

    await services.publish(
        shop, "await env.state.put('k', new Array(510000).fill(0)); return new Response('');"
    )
    assert "more than 500,000 values" in json.dumps(await services.call(shop))

    restore = await shop.api("/project/restore/begin", storeId="copy")
    line = compact({"kind": "documents", "within": "demo/en/notes", "id": "a", "data": {"values": ZEROS}})
    body = restore | {"storeId": "copy", "fromStoreId": "sample", "lines": [line]}
    assert (await post(shop, "/project/restore/records", body)).status_code == 413


async def test_json_texts_in_one_call_share_the_limit(store):
    values = compact({"a": [[]] * 200_000})
    updates = [{"path": f"en/notes/n{number}", "values": values} for number in range(3)]
    assert "500,000 values" in await store.refused("too_large", "updateStoreDocuments", {"updates": updates})


async def test_the_fullest_documents_are_saved_in_a_batch_edited_published_and_copied(store):
    values = {"a": [0] * 460_000}
    updates = [{"path": f"en/notes/n{number}", "values": values} for number in range(2)]
    saved = await post(
        store, "/admin/tools/updateStoreDocuments", {"storeId": "plain", "args": {"updates": updates}}
    )
    assert saved.json()["ok"], saved.text
    await store.write("en/notes/n0", {"a.459999": 1})
    await store.ok("publishSite", {"paths": ["en/notes/n0"]})
    await store.api("/project/stores/copy", to="copy")
    store.store = "copy"
    assert (await store.values("en/notes/n0", "prod"))["a"] == [0] * 459_999 + [1]


async def test_commas_and_brackets_in_text_are_no_values(store):
    text = '\\",[{' * 100_000 + "," * 150_000
    writes = [{"path": f"en/notes/n{number}", "rev": 0, "values": {"text": text}} for number in range(3)]
    await store.api("/admin/replace", writes=writes)
    assert (await store.values("en/notes/n2"))["text"] == text


_TEXTS = st.text('\\",[]{}:aé', max_size=6)


@given(st.lists(st.lists(_TEXTS, min_size=1, max_size=1) | _TEXTS | st.integers(), min_size=2), st.booleans())
def test_values_are_counted_whatever_the_texts_hold(items, as_ascii):
    text = json.dumps(items, ensure_ascii=as_ascii)
    assert JsonParser(len(items)).parse(text) == items
    with pytest.raises(ApiError):
        JsonParser(len(items) - 1).parse(text)


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({"k" * 100_000: ["a"] * 1000}, "Shorten the key"),
        ({f"k{number}" + ".a" * 60: 1 for number in range(4000)}, "These keys would make"),
        ({".".join("a" * 60): {".".join("b" * 60): 1}}, "64 levels deep"),
    ],
    ids=["a long key", "many dotted keys", "dotted keys inside each other"],
)
async def test_keys_that_would_multiply_the_work_are_refused(store, values, says):
    assert says in await store.refused(
        "too_large", "updateStoreDocument", {"path": "en/n/a", "values": values}
    )


async def test_a_long_list_of_wrong_items_gets_one_complaint(store):
    message = await store.refused("invalid", "deleteStoreKeys", {"path": "en/n/a", "keys": [0] * 100_000})
    assert message == '"keys.0": Input should be a valid string.'


async def test_a_replace_takes_only_paths_as_also_written(store):
    body = {"storeId": "plain", "writes": [], "answer": {"alsoWritten": 1}}
    response = await store.send("POST", "/admin/replace", body)
    assert response.status_code == 400
    assert "must be a list of paths" in response.json()["message"]


async def test_a_replace_takes_only_a_text_as_its_warning(shop):
    writes = [{"path": "elements/hero", "rev": 1, "values": None}]
    body = {"storeId": "sample", "writes": writes, "answer": {"warning": 1}}
    response = await shop.send("POST", "/admin/replace", body)
    assert (response.status_code, "must be a text" in response.text) == (400, True)
