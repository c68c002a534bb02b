"""A secret's hosts, when its value is replaced."""

from tests.support.services import publish, set_secret

HOST = "api.example.com"


async def test_a_new_value_keeps_only_the_hosts_that_its_own_setter_gave(store):
    await publish(store, "return new Response('');", secretNames=["KEY"], egress=[HOST])
    await set_secret(store, "KEY", "the-first-value", [HOST])
    body = {"id": "s", "name": "KEY", "value": "the-second-value"}
    assert (await store.api("/project/services/secrets/set", **body))["hosts"] == [HOST]
    other = await store.token("owner")
    refused = await store.send(
        "POST", "/project/services/secrets/set", body | {"storeId": store.store}, other
    )
    assert (refused.status_code, HOST in refused.text) == (400, True)
    assert (await set_secret(store, "KEY", "the-third-value", token=other))["hosts"] == []
