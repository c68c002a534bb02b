"""Demoting a member and signing out, in Chromium."""

import pytest
from playwright.async_api import expect

from tests.fakes.name_server import running_name_server
from tests.support.console import Console
from tests.support.install import running_install

STORED = "sessionStorage.getItem('storewright.token') ?? localStorage.getItem('storewright.token')"


async def sign_in(tab, install, token, remember=False):
    await tab.goto(install.url)
    await tab.get_by_label("Access token").fill(token)
    await tab.get_by_label("Stay signed in").set_checked(remember)
    await tab.get_by_role("button", name="Sign in", exact=True).click()
    await shows(tab, "Overview")


async def shows(tab, heading):
    await expect(tab.get_by_role("heading", level=1)).to_have_text(heading)


async def status_of(install, token):
    return (
        await install.send("POST", "/admin/tools/publishSite", {"storeId": install.store}, token)
    ).status_code


@pytest.mark.parametrize(("role", "to"), [("owner", "viewer"), ("owner", "editor"), ("editor", "viewer")])
async def test_a_demoted_member_loses_publish(tab, store, role, to):
    token = await store.token(role, "ada", publish=True)
    console = await Console.signed_in(store, tab)
    await console.go("settings/members")
    await tab.get_by_label("Role of ada").select_option(to)
    await expect(tab.get_by_label("ada may publish")).not_to_be_checked()
    assert await status_of(store, token) == 403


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


async def test_an_owner_proves_a_domain_and_the_operator_grants_and_takes_back(tab, storage_env):
    with running_name_server() as dns:
        async with running_install(storage_env | dns.env, store="plain") as store:
            await sign_in(tab, store, await store.token("owner"))
            console = Console(store, tab)
            await console.go("settings/domains")
            await tab.get_by_label("One on each line").fill("shop.example\nwww.shop.example")
            await console.click("Save")
            check = tab.get_by_role("button", name="Check DNS")
            await check.first.click()
            await expect(tab.get_by_text("was not found")).to_be_visible()
            dns.add({key: await tab.get_by_label(key).first.input_value() for key in ("name", "value")})
            await check.first.click()
            await expect(tab.get_by_role("link", name="https://shop.example")).to_be_visible()
            await expect(check).to_have_count(1)
            assert await console.serious_findings() == []

            await console.click("Sign out")
            await shows(tab, "Sign in")
            await Console.signed_in(store, tab)
            await console.go("settings/domains")
            await tab.get_by_label("One on each line").fill("shop.example\nWWW.shop.example.\nnew.example")
            await console.click("Save")
            await expect(tab.get_by_role("cell", name="new.example", exact=True)).to_be_visible()
            await check.click()
            await expect(tab.get_by_text("was not found")).to_be_visible()
            await console.click("Grant it without proof")
            await expect(check).to_have_count(0)
            await console.click("Revoke shop.example")
            await console.click("Take it back")
            await expect(tab.get_by_role("link", name="https://www.shop.example")).to_be_visible()
