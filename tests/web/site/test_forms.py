"""Forms: checked on the server, kept for owners, and mailed."""

import re
import time
from html import unescape

from tests.support.install import running_install
from tests.support.marks import on_both_back_ends

GOOD = {"name": "Example Café", "email": "cafe@example.com", "message": "Two\r\nlines <b>&</b>"}


async def send(install, values, address="/contact", **headers):
    name = re.search(r'name="_form" value="(.*?)"', (await install.page(address)).text)[1]
    headers = {"Host": "sample.localhost"} | headers
    return await install.http.post(install.site_url + address, data={"_form": name} | values, headers=headers)


async def entries(install):
    return (await install.api("/project/customers/list"))["entries"]


@on_both_back_ends
async def test_an_entry_is_kept_once_and_only_owners_see_it(shop):
    for _ in range(2):
        sent = await send(shop, GOOD | {"undeclared": "x"})
    assert (sent.status_code, sent.headers["cache-control"]) == (303, "no-store")
    assert "We will write back" in (await shop.page(sent.headers["location"])).text
    (entry,) = await entries(shop)
    assert entry["values"] == GOOD | {"message": "Two\nlines <b>&</b>"}
    assert (entry["form"], entry["page"], entry["locale"]) == ("contact", "/contact", "en")

    refused = await shop.send(
        "POST", "/project/customers/list", {"storeId": "sample"}, await shop.token("designer")
    )
    assert refused.status_code == 403
    await shop.refused("forbidden", "listStoreCollection", {"path": "customers/forms"}, env="prod")
    assert (await shop.ok("searchStore", {"query": "cafe@example.com"}, env="prod"))["results"] == []
    await shop.api("/project/customers/delete", ids=[entry["id"]])
    assert await entries(shop) == []


async def test_each_rule_of_the_definition_is_held_and_typing_is_kept(shop):
    inputs = [
        {"key": "people", "kind": "number", "min": 1, "max": 6},
        {"key": "day", "kind": "date"},
        {"key": "site", "kind": "url"},
        {"key": "phone", "kind": "tel"},
    ]
    own = (await shop.values("en/pages/contact"))["contact"]["fields"]
    await shop.write("en/pages/contact", {"contact.fields": own + inputs}, env="prod")
    for key, value in [
        *(("name", text) for text in ("", " ", "x" * 301)),
        *(("email", text) for text in ("cafe", "a@example.com\r\nBcc: b@example.com")),
        *(("order", text) for text in ("26-42", "1042x", '"><script>')),
        *(("people", text) for text in ("0", "7", "nan", "two")),
        ("topic", "Not offered"),
        ("day", "2027-02-30"),
        ("site", "javascript:go()"),
        ("phone", "call me"),
    ]:
        refused = await send(shop, GOOD | {key: value})
        faulty = re.findall(r'<(?=[^<]*aria-invalid="true")[^<]*\bname="(\w+)"', refused.text)
        assert (refused.status_code, faulty) == (422, [key]), value
        assert ("lines <b>" in unescape(refused.text), "<b>" in refused.text) == (True, False)
    await send(shop, GOOD | {"people": " 6 ", "day": "2027-02-28", "phone": "+33 (0)1 23 45"})
    assert [entry["values"]["people"] for entry in await entries(shop)] == [6]


async def test_a_faulty_definition_is_not_saved(shop):
    for key, value in {"3.pattern": "(", "0.kind": "file", "1.key": "name", "2.options": "a"}.items():
        update = {"path": "en/pages/contact", "values": {f"contact.fields.{key}": value}}
        assert f"contact.fields.{key[0]}" in await shop.refused("invalid", "updateStoreDocument", update)


async def test_robots_and_strays_leave_nothing(shop):
    assert (await send(shop, GOOD | {"_leave_empty": "x"})).status_code == 303
    assert (await send(shop, GOOD | {"_form": "other"})).status_code == 400
    assert (await send(shop, GOOD | {"message": "x" * 300_000})).status_code == 413
    assert await entries(shop) == []


async def test_one_visitor_is_limited_whatever_address_they_claim(storage_env, monkeypatch):
    async with running_install(storage_env | {"STOREWRIGHT_PROXY_HOPS": "1"}) as shop:

        async def status(number, client="203.0.113.7"):
            forwarded = {"X-Forwarded-For": f"198.51.100.{number}, {client}"}
            return (await send(shop, GOOD | {"name": f"N{number}"}, **forwarded)).status_code

        assert [await status(number) for number in range(6)] == [303] * 5 + [429]
        assert await status(6, "203.0.113.8") == 303
        later = time.time() + 601
        monkeypatch.setattr(time, "time", lambda: later)
        assert await status(7) == 303
