"""A member's own tokens and connected apps."""

from tests.support.mcp import call
from tests.support.oauth import App


async def own(store, token):
    return (await store.api("/admin/connections/list", token=token))["tokens"]


async def revoking(store, token, token_id):
    body = {"storeId": store.store, "tokenId": token_id}
    return (await store.send("POST", "/admin/connections/revoke", body, token)).status_code


async def test_a_member_sees_and_ends_only_their_own(store):
    ada = await store.token("editor", "ada")
    narrow = await store.token("viewer", "ada")
    # The operator's name.
    namesake = await store.token("editor", "owner")
    app = await App.registered(store)
    await app.connect()
    connected = await app.connect(ada, role="viewer")
    listed = await own(store, ada)
    (current,) = (each for each in listed if each.get("isCurrent"))
    (grant,) = (each for each in listed if "app" in each)
    assert (len(listed), grant["capabilities"]) == (3, ["store.read"])
    assert [each for each in listed if "lastUsedAt" in each] == [current]
    await call(store, "getStoreOverview", token=connected["access_token"])
    assert sum("lastUsedAt" in each for each in await own(store, ada)) == 2

    assert len(await own(store, namesake)) == 1
    assert await revoking(store, namesake, grant["tokenId"]) == 404
    assert await revoking(store, narrow, current["tokenId"]) == 403
    assert await revoking(store, ada, grant["tokenId"]) == 200
    assert (await app.refresh(connected)).status_code == 400
