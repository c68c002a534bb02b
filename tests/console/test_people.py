"""Members, connections, keys, secrets and signing in, in Chromium."""

import re

import pytest
from playwright.async_api import expect

from storewright.web.common import sign_in_mail
from tests.fakes.providers import Reply
from tests.fakes.smtp import running_mail_server
from tests.support.console import Console
from tests.support.install import running_install
from tests.support.mcp import call
from tests.support.oauth import App, query_of
from tests.support.services import publish

STORED = "sessionStorage.getItem('storewright.token') ?? localStorage.getItem('storewright.token')"


async def shows(tab, heading):
    await expect(tab.get_by_role("heading", level=1)).to_have_text(heading)


async def sign_in(tab, install, token, remember=False):
    await tab.goto(install.url)
    await tab.get_by_label("Access token").fill(token)
    await tab.get_by_label("Stay signed in").set_checked(remember)
    await tab.get_by_role("button", name="Sign in", exact=True).click()
    await shows(tab, "Overview")


async def status_of(install, token):
    body = {"storeId": install.store}
    return (await install.send("POST", "/admin/tools/publishSite", body, token)).status_code


async def test_an_owner_manages_members_tokens_keys_and_secrets(console, shop, fake):
    tab = console.tab
    await console.go("settings/members")
    for name, role, to in (("ada", "owner", "viewer"), ("bo", "owner", "editor"), ("cy", "editor", "viewer")):
        token = await shop.token(role, name, publish=True)
        await tab.reload()
        await tab.get_by_label(f"Role of {name}").select_option(to)
        if role == "owner":
            await console.click("Change the role")
        await expect(tab.get_by_label(f"{name} may publish")).not_to_be_checked()
        assert await status_of(shop, token) == 403
    await tab.get_by_label("bo may publish").click()
    await expect(tab.get_by_label("bo may publish")).to_be_checked()
    await tab.get_by_label("Role of bo").select_option("owner")
    await console.click("Cancel")
    await expect(tab.get_by_label("Role of bo")).to_have_value("editor")
    await console.click("More for cy")
    await console.click("Remove from the store")
    await console.click("Remove")
    await expect(tab.get_by_label("Role of cy")).to_have_count(0)
    await console.click("Invite someone")
    await tab.get_by_label("Their e-mail").fill("di@example.com")
    assert await console.serious_findings() == []
    await console.click("Make a link")
    await expect(tab.get_by_label("Invitation link")).to_have_value(re.compile("/invite#swi_"))
    await console.click("Close")
    await console.click("Withdraw the invitation of di@example.com")
    await expect(tab.get_by_role("heading", name="Invited")).to_have_count(0)

    await console.go("settings/tokens")
    await console.click("New token")
    await tab.get_by_label("Who or what").fill("robot")
    await tab.get_by_label("May publish").check()
    await console.click("Create")
    token = await tab.get_by_label("Token", exact=True).input_value()
    assert await status_of(shop, token) == 200
    await console.click("Close")
    await console.click("Revoke robot")
    await console.click("Revoke")
    await expect(tab.get_by_role("row", name="robot")).to_have_count(0)
    assert await status_of(shop, token) == 401

    await console.go("settings/keys")
    await console.click("Add a key")
    await tab.get_by_label("API key").fill("a-key-of-my-own")
    await tab.get_by_label("Name").fill("Mine")
    await console.click("Save")
    await console.click("Delete Mine")
    await console.click("Delete")
    await expect(tab.get_by_role("table")).to_have_count(0)

    await publish(shop, "return new Response('');", secretNames=["KEY"], egress=["pay.example"])
    await console.go("settings/secrets")
    live = tab.get_by_role("row", name="live site")
    await console.click("Set", live)
    await tab.get_by_label("Value").fill("the-first-value")
    await console.click("Save")
    await expect(console.dialog.get_by_role("alert")).to_contain_text("Choose where")
    assert await console.serious_findings() == []
    await tab.get_by_label("pay.example").check()
    await console.click("Save")
    await console.click("Replace", live)
    await tab.get_by_label("Value").fill("the-second-value")
    await console.click("Save")
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    (secret,) = (await shop.api("/project/services/secrets/list", id="s", env="prod"))["secrets"]
    assert secret["hosts"] == ["pay.example"]

    fake.play(Reply("Hello."))
    await shop.turn("Hello")
    await console.go("settings/usage")
    await expect(tab.get_by_role("region", name="Usage by model")).to_contain_text("claude")


async def test_a_member_joins_signs_in_by_mail_and_ends_their_own_connection(tab, storage_env, monkeypatch):
    monkeypatch.setattr(sign_in_mail, "_ANSWER_SECONDS", 0)
    async with running_mail_server() as smtp, running_install(storage_env | smtp.env, store="plain") as store:
        console = Console(store, tab)

        async def by_mail():
            await tab.get_by_label("Your e-mail address").fill("ada@example.com")
            assert await console.serious_findings() == []
            await console.click("E-mail me a link")
            await shows(tab, "Check your mail")
            await tab.goto(re.search(r"http\S+", smtp.inbox.pop()[1].get_body(["plain"]).get_content())[0])
            await tab.reload()
            await expect(tab.get_by_text("Continue as ada@example.com")).to_be_visible()
            await console.click("Sign in")

        await tab.goto(
            (await store.api("/admin/members/invite", subject="ada@example.com", role="editor"))["url"]
        )
        await console.click("Accept invitation")
        await shows(tab, "Overview")
        await console.click("Sign out")
        await shows(tab, "Sign in")

        callback = f"{store.url}/health"
        app = await App.registered(store, callback, client_name="Notes")
        await tab.goto(f"{store.url}/authorize?{app.request(redirect_uri=callback)}")
        await by_mail()
        await shows(tab, "Connect Notes")
        assert await console.serious_findings() == []
        await console.click("Allow")
        await tab.wait_for_url("**/health?*")
        tokens = (await app.exchange(query_of(tab.url)["code"])).json()
        await call(store, "getStoreOverview", token=tokens["access_token"])

        await console.go("settings/tokens")
        await console.click("Sign out")
        await shows(tab, "Sign in")
        await console.go("settings/tokens")
        await by_mail()
        row = tab.get_by_role("row", name="Notes")
        await expect(row).to_contain_text("May read, edit content")
        await expect(row).not_to_contain_text("No use noted")
        await expect(tab.get_by_role("button", name="New token")).to_have_count(0)
        await console.click("Disconnect Notes")
        await console.click("Disconnect")
        await expect(row).to_have_count(0)
        assert (await app.refresh(tokens)).status_code == 400


@pytest.mark.parametrize("remember", [True, False])
async def test_signing_out_ends_every_tabs_session_and_the_token_signs_in_again(tab, store, remember):
    token = await store.token("owner", "ada")
    other, away = await tab.context.new_page(), await tab.context.new_page()
    await sign_in(away, store, token)
    sessions = [await away.evaluate(STORED)]
    await away.goto(f"{store.url}/health")
    await sign_in(tab, store, token, remember)
    await (other.goto(store.url) if remember else sign_in(other, store, token))
    await shows(other, "Overview")
    sessions += [await each.evaluate(STORED) for each in (tab, other)]
    assert token not in sessions
    assert [await status_of(store, each) for each in sessions] == [200] * 3

    await tab.get_by_role("button", name="Sign out").click()
    await shows(tab, "Sign in")
    await away.go_back()
    for each in (other, away):
        await shows(each, "Sign in")
    assert [await status_of(store, each) for each in sessions] == [401] * 3
    await sign_in(other, store, token)
    await other.reload()
    await shows(other, "Overview")


async def test_a_token_that_a_browser_has_kept_is_exchanged_for_a_session(tab, store):
    token = await store.token("owner", "ada")
    await tab.goto(store.url)
    await tab.evaluate("token => localStorage.setItem('storewright.token', token)", token)
    await tab.reload()
    await shows(tab, "Overview")
    assert (await tab.evaluate(STORED)).startswith("sws_")
