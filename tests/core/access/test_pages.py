"""The sign-in, invitation and consent pages, in Chromium."""

import pytest
from playwright.async_api import expect

from storewright.core.sign_in.credentials import operator_link
from tests.support.mcp import call
from tests.support.oauth import App, query_of

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
async def tab(tab):
    yield tab
    assert await tab.context.cookies() == []


async def ask_for_consent(tab, install, **metadata):
    callback = f"{install.url}/health"
    app = await App.registered(install, callback, **metadata)
    await tab.goto(f"{install.url}/authorize?{app.request(redirect_uri=callback)}")
    return app


async def answer(tab, label):
    await tab.get_by_text(label, exact=True).click()
    await tab.wait_for_url("**/health?*")
    return query_of(tab.url)


async def test_an_invited_person_joins_and_connects_an_app(tab, store):
    link = (await store.api("/admin/members/invite", subject="ada", role="editor"))["url"]
    await tab.goto(link)
    await tab.get_by_role("button", name="Accept invitation").click()
    token = await tab.get_by_label("Your access token").input_value()
    assert (await store.send("POST", "/project/whoami", {}, token)).json()["subject"] == "ada"
    await tab.get_by_role("link", name="Open the console").click()
    await expect(tab.get_by_role("heading", level=1)).to_have_text("Overview")
    await tab.goto(link)
    await expect(tab.get_by_role("heading", level=1)).to_have_text("This link does not work")

    app = await ask_for_consent(tab, store, client_name=MARKUP)
    await expect(tab.get_by_role("heading")).to_have_text(f"Connect {MARKUP}")
    await expect(tab.get_by_role("radio")).to_have_count(2)
    await tab.get_by_role("radio").first.check()
    tokens = (await app.exchange((await answer(tab, "Allow"))["code"])).json()
    assert (await call(store, "getStoreOverview", token=tokens["access_token"]))["rights"] == ["store.read"]


async def test_the_operators_link_signs_in_for_consent_too(tab, store):
    await store.api("/project/stores/create", storeId="second")
    await tab.goto(operator_link(store.backend.core, store.url))
    await tab.get_by_title("Switch store").click()
    await expect(tab.get_by_role("dialog").get_by_role("link")).to_have_count(2)
    assert "#" not in tab.url
    app = await ask_for_consent(tab, store)
    await tab.get_by_role("combobox").select_option("second (second)")
    await tab.get_by_label("Publish to the live site").check()
    await tab.get_by_label("Manage the store").check()
    await expect(tab.get_by_label("Keep notes")).to_be_checked()
    await tab.get_by_label("Design and build").check()
    tokens = (await app.exchange((await answer(tab, "Allow"))["code"])).json()
    overview = await call(store, "getStoreOverview", token=tokens["access_token"])
    assert (overview["storeId"], overview["role"], "publish" in overview["rights"]) == (
        "second",
        "designer",
        True,
    )
    assert "brief.write" not in overview["rights"]
    assert (await call(store, "readReport", {"report": "sales"}, token=tokens["access_token"]))["ok"]


async def test_a_wrong_token_is_explained_and_single_sign_on_returns_to_the_request(tab, sso):
    await ask_for_consent(tab, sso)
    await tab.get_by_label("Access token").fill("nope")
    await tab.get_by_role("button", name="Sign in", exact=True).click()
    await expect(tab.get_by_role("alert")).to_contain_text("unknown, expired or revoked")
    await tab.get_by_role("button", name="Continue with single sign-on").click()
    await expect(tab.locator("footer")).to_contain_text("Ada@example.com")
    assert (await answer(tab, "Cancel"))["error"] == "access_denied"
