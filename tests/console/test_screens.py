"""The overview, files, form entries, stores and settings, in Chromium."""

import json

from playwright.async_api import expect

from tests.fakes.providers import Reply

# Each screen, and a text that shows it has loaded.
SCREENS = {
    "chat": "What would you like to change?",
    "site": "Product card",
    "content/products": "Everyday bowl",
    "content/products/en/everyday-bowl": "Sage outside",
    "files": "bowl.svg",
    "forms": "No entries yet",
    "orders": "No orders yet",
    "design": "Corners",
    "schemas": "Add a field",
    "elements": "Sample data",
    "emails": "Subject",
    "history": "Unpublished",
    "settings/members": "Invite someone",
    "settings/domains": "One on each line",
    "settings/keys": "Your model keys",
    "settings/tokens": "New token",
    "settings/secrets": "No service needs a secret",
    "settings/usage": "Wallet",
    "overview": "All history",
}


async def test_every_screen_has_no_serious_accessibility_finding_in_light_or_dark(console, shop):
    await shop.write("en/pages/about", {"title": "Changed"})
    for screen, text in SCREENS.items():
        await console.go(screen)
        await expect(console.tab.locator(".screen")).to_contain_text(text)
        for scheme in ("light", "dark") if screen in ("overview", "content/products") else ("light",):
            await console.tab.emulate_media(color_scheme=scheme)
            assert await console.serious_findings() == [], (screen, scheme)


async def test_the_overview_shows_the_chosen_widgets_and_hands_a_finding_to_the_agent(console, shop, fake):
    tab = console.tab
    await shop.write("en/pages/about", {"seo.description": None})
    widgets = [{"kind": "findings"}, {"kind": "count", "collection": "products"}]
    widgets += [{"kind": "latest", "collection": "pages"}, {"kind": "forms", "days": 7}]
    await shop.ok("writeConsoleOverview", {"widgets": widgets})
    await shop.ok(
        "writeConsoleMenu", {"items": [{"kind": "document", "path": "en/pages/home", "label": "Front"}]}
    )
    sent = await shop.http.post(
        f"{shop.site_url}/contact",
        data={"_form": "contact", "name": "Ada", "email": "ada@example.com", "message": "<b>Hello</b>"},
    )
    assert sent.status_code == 303
    await tab.reload()
    await expect(tab.locator(".figure")).to_have_text(["6", "1"])
    await expect(tab.locator(".widgets .menu a").first).to_have_text(
        (await shop.values("en/pages/about"))["title"]
    )
    fake.play(Reply("Mended."))
    await tab.get_by_role("button", name="Fix this").first.click()
    await console.hears("Mended.")
    assert (await shop.ok("checkSite"))["findings"][0]["path"] in json.dumps(
        fake.requests[0].body["messages"]
    )
    await tab.get_by_role("link", name="Front").click()
    await expect(tab.get_by_label("Title", exact=True)).to_have_value("Home")
    await console.go("forms")
    await expect(tab.locator("tbody")).to_contain_text("<b>Hello</b>")


async def test_a_dropped_file_resumes_after_a_lost_chunk(console, shop):
    tab = console.tab
    await console.go("files")
    await tab.route("**/admin/upload/session/**", lambda route: route.abort(), times=2)
    files = await tab.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File(['x'.repeat(5e6)], 'a list.txt')); return d }"
    )
    await tab.locator(".zone").dispatch_event("drop", {"dataTransfer": files})
    await expect(tab.locator(".tile").first).to_contain_text("list.txt")
    assert (await shop.ok("listStoreFiles"))["files"][0]["size"] == 5_000_000


async def test_stores_are_duplicated_created_and_switched(console, shop):
    tab = console.tab
    await tab.get_by_title("Switch store").click()
    await console.click("Duplicate this store")
    await console.dialog.get_by_label("Id").fill("twin")
    await console.click("Duplicate")
    await tab.wait_for_url("**/#/twin")
    assert (await shop.page("/files/jug.svg", "twin.localhost")).status_code == 200
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    await tab.get_by_title("Switch store").click()
    await console.click("New store")
    await console.dialog.get_by_label("Name").fill("Bakery")
    await console.dialog.get_by_label("Id").fill("bakery")
    await console.click("Create")
    await expect(tab.get_by_title("Switch store")).to_have_text("Bakery")
    await tab.get_by_title("Switch store").click()
    await tab.get_by_role("link", name="sample").click()
    await expect(tab.get_by_title("Switch store")).to_have_text("Galet")


async def test_settings_and_what_an_editor_is_shown(console, shop):
    tab = console.tab
    await shop.ok("writeService", {"id": "pay", "secretNames": ["KEY"], "egress": ["pay.example.com"]})
    await console.go("settings/secrets")
    await console.click("Set")
    await console.dialog.get_by_label("Value").fill("a-long-secret-value")
    await console.click("Save")
    await expect(tab.get_by_role("button", name="Replace")).to_be_visible()
    await console.go("settings/domains")
    await tab.get_by_label("One on each line").fill("shop.example.com")
    await console.click("Save")
    await expect(tab.get_by_role("link", name="https://shop.example.com")).to_be_visible()
    await console.go("settings/tokens")
    await console.click("New token")
    await console.dialog.get_by_label("Who or what").fill("ada")
    await console.click("Create")
    token = await tab.get_by_label("Token", exact=True).input_value()
    await tab.keyboard.press("Escape")
    await console.go("settings/members")
    await expect(tab.get_by_label("Role of ada")).to_have_value("editor")

    await console.click("Sign out")
    await tab.get_by_label("Access token").fill(token)
    await console.click("Sign in")
    await expect(tab.get_by_role("navigation").get_by_role("link")).to_have_text(
        ["Overview", "Chat", "Site", "Content", "Files", "Releases", "History", "Settings"]
    )
    await console.click("Publish")
    await expect(console.dialog).to_contain_text("You may not publish")


async def test_the_previews_files_need_their_signed_path_and_are_never_private_ones(shop):
    await shop.ok("writeStoreFile", {"path": "secret.txt", "content": "x", "private": True})
    path = (await shop.api("/project/canvas/files"))["path"]
    asked = (f"{path}jug.svg", f"{path}secret.txt", "/canvas/files/guess/jug.svg")
    jug, *refused = [await shop.http.get(shop.url + each) for each in asked]
    assert (jug.headers["content-security-policy"], [each.status_code for each in refused]) == (
        "sandbox",
        [404, 403],
    )
