"""The site's settings and a new store, in Chromium."""

from playwright.async_api import expect

from tests.fakes.name_server import running_name_server
from tests.support.console import Console
from tests.support.install import running_install


async def sign_in(tab, install, token):
    await tab.goto(install.url)
    await tab.get_by_label("Access token").fill(token)
    await tab.get_by_role("button", name="Sign in", exact=True).click()
    await expect(tab.get_by_role("heading", level=1)).to_have_text("Overview")
    return Console(install, tab)


async def submit(console, verb):
    await console.click(verb, console.dialog)
    await expect(console.tab.get_by_role("dialog")).to_have_count(0)


async def refused(console, verb, words):
    await console.click(verb, console.dialog)
    await expect(console.dialog.get_by_role("alert")).to_contain_text(words)


def titles(console, label):
    return console.tab.get_by_role("list", name=label, exact=True).locator("b")


async def test_the_name_the_pictures_the_clocks_and_who_is_notified(console, shop):
    tab = console.tab
    await console.go("settings/general")
    await tab.get_by_label("The site's name").fill("")
    await expect(tab.get_by_label("The site's name")).to_have_attribute("aria-invalid", "true")
    await tab.get_by_label("The site's name").fill("Galet & fils")
    await tab.get_by_label("Description in French").fill("Du grès.")
    await tab.get_by_label("The store's clocks").select_option("Asia/Tokyo")
    await console.click("Replace", tab.get_by_role("group", name="Icon in the browser's tab"))
    await console.dialog.get_by_role("button", name="share.png").click()
    await tab.get_by_label("E-mail address").fill("studio@example.com")
    await tab.reload()
    await console.click("Add the address")
    await expect(titles(console, "Notified addresses")).to_have_text(["studio@example.com"])
    await console.is_saved()
    await expect(tab.get_by_title("Switch store")).to_have_text("Galet & fils")
    web = await shop.values("setup/web")
    assert web["description"]["fr"] == "Du grès."
    assert web["description"]["en"].startswith("Everyday")
    assert web["timeZone"] == "Asia/Tokyo"
    assert web["favicon"] == "/files/share.png"
    assert web["notify"] == ["studio@example.com"]
    assert await console.serious_findings() == []

    await console.go("settings/languages")
    await console.click("Add a language")
    await console.dialog.get_by_label("Language", exact=True).select_option(label="French")
    await refused(console, "Add", "has French already")
    await console.dialog.get_by_label("Language", exact=True).select_option(label="Portuguese")
    await console.dialog.get_by_label("As written in").select_option(label="Brazil")
    await submit(console, "Add")
    await console.click("Make main: French")
    await submit(console, "Make it the main language")
    await console.click("Remove English")
    await submit(console, "Remove")
    await expect(titles(console, "The site's languages")).to_have_text(["French", "Brazilian Portuguese"])
    assert (await shop.values("store/sample"))["locales"] == ["fr", "pt-BR"]

    await console.go("settings/brief")
    await tab.get_by_label("A new note").fill("Write in British English")
    await console.click("Add")
    await console.click("Edit")
    await console.dialog.get_by_label("Note").fill("Write plainly")
    await submit(console, "Save")
    assert list((await shop.values("setup/brief"))["notes"].values()) == ["Write plainly"]
    await console.click("Drop the note “Write plainly”")
    await expect(tab.get_by_text("There are no notes yet.")).to_be_visible()


async def test_the_menu_and_redirects(console, shop):
    tab = console.tab
    await console.go("settings/menu")
    links = titles(console, "Links in the menu")
    await expect(tab.get_by_role("button", name="Edit Shop")).to_be_visible()
    shop_link, journal, about, contact = await links.all_inner_texts()
    await console.click(f"Remove {journal}")
    await submit(console, "Remove")
    await expect(links).to_have_text([shop_link, about, contact])
    await console.click("Add a link")
    await refused(console, "Add", "Choose the page")
    await console.dialog.get_by_label("An address").check()
    await console.dialog.get_by_label("Address", exact=True).fill("www.example.com")
    await console.dialog.get_by_label("Words in English").fill("Friends")
    await console.dialog.get_by_label("Words in French").fill("Amis")
    assert await console.serious_findings() == []
    await submit(console, "Add")
    await tab.get_by_role("button", name=f"Move {shop_link} down").focus()
    await tab.keyboard.press("Enter")
    await expect(links).to_have_text([about, shop_link, contact, "Friends"])
    await tab.keyboard.press("Enter")
    await expect(links).to_have_text([about, contact, shop_link, "Friends"])
    await console.is_saved()

    await console.click("Edit Friends")
    await console.dialog.get_by_label("Words in English").fill("Our friends")
    await shop.write("setup/web", {"nav.link.href": "https://example.org", "nav.gone": {"page": "gone"}})
    await expect(tab.get_by_text("its page is gone")).to_be_visible()
    await submit(console, "Save")
    await console.click("Add a link")
    await console.click("Choose", console.dialog)
    await console.dialog.get_by_role("button", name=journal).click()
    await submit(console, "Add")
    await expect(links.last).to_have_text(journal)
    await console.is_saved()
    link = (await shop.values("setup/web"))["nav"]["link"]
    assert link == {"href": "https://example.org", "label": {"en": "Our friends", "fr": "Amis"}, "order": 40}

    rules = [{"from": f"/old-{number:02}", "redirect": "/about"} for number in range(60)]
    await shop.api("/project/redirects/set", redirects=rules)
    await console.go("settings/redirects")
    await console.click("Show more")
    await expect(titles(console, "Redirects")).to_have_count(60)
    await console.click("Add a redirect")
    await console.dialog.get_by_label("Leads to").fill("contact")
    for source, words in (
        ("/about", "A page is at"),
        ("old-07", "has a redirect"),
        ("/products", "collection"),
    ):
        await console.dialog.get_by_label("Old address", exact=True).fill(source)
        await refused(console, "Add", words)
    await console.dialog.get_by_label("Old address", exact=True).fill("write-to-us.html")
    await submit(console, "Add")
    await tab.get_by_label("Search the redirects").fill("write")
    await expect(titles(console, "Redirects")).to_have_text(["/write-to-us.html"])
    await console.click("Edit /write-to-us.html")
    await console.dialog.get_by_label("Each language").check()
    await console.dialog.get_by_label("Leads to in French").fill("www.example.fr")
    await submit(console, "Save")
    answers = (await shop.api("/public/slug", address="/write-to-us.html"))["locales"]
    assert [answers[each]["location"] for each in ("en", "fr")] == ["/contact", "https://www.example.fr"]
    await console.click("Remove /write-to-us.html")
    await submit(console, "Remove")
    await expect(tab.get_by_text("None matches.")).to_be_visible()

    await shop.write("en/pages/about", {"slug": "us"})
    await tab.get_by_label("Address to check").fill("about")
    await console.click("Check")
    await console.click("Remove /about")
    await submit(console, "Remove")
    await expect(tab.get_by_text("English · Shows “page not found”")).to_be_visible()


async def test_a_collections_address_categories_and_filters(console, shop):
    tab = console.tab

    async def stored():
        rows = (await shop.values("setup/data"))["collections"]
        return next(row for row in rows if row["key"] == "products")

    await console.go("settings/collections")
    await tab.get_by_role("link", name="Products").click()
    await tab.get_by_label("Address", exact=True).fill("articles")
    await console.click("Save")
    await expect(tab.get_by_role("alert")).to_have_text("Another collection has that address.")
    await tab.get_by_label("Address", exact=True).fill("Our Pots")
    await console.click("Save")
    await expect(tab.get_by_label("Address", exact=True)).to_have_value("our-pots")
    for name, french in (("Big bowls", "Grands bols"), ("茶碗", "")):
        await console.click("Add a category")
        await console.dialog.get_by_label("Name in English").fill(name)
        await console.dialog.get_by_label("Name in French").fill(french)
        await console.dialog.get_by_label("Address in French").fill(french)
        await submit(console, "Save")
    await console.click("Move 茶碗 up")
    await expect(titles(console, "The categories")).to_have_text(["茶碗", "Big bowls"])
    assert (await stored())["categories"][1] == {
        "key": "big-bowls",
        "label": "Big bowls",
        "labels": {"fr": "Grands bols"},
        "segments": {"fr": "grands-bols"},
    }

    await shop.api("/admin/update", path="store/sample", values={"locales": ["en"]}, whole=["locales"])
    await shop.write("en/products/everyday-bowl", {"seo.category": "big-bowls"})
    await tab.reload()
    await console.click("Edit Big bowls")
    await console.dialog.get_by_label("Description").fill("For salads.")
    await submit(console, "Save")
    assert (await stored())["categories"][1]["labels"] == {"fr": "Grands bols"}
    await console.click("Remove Big bowls")
    await expect(console.dialog).to_contain_text("1 entry is in it")
    await submit(console, "Remove")
    await console.click("Remove Category")
    await expect(tab.get_by_role("button", name="Use the usual ones")).to_be_visible()
    await tab.get_by_label("Found by the site's search").click()
    await tab.get_by_label("Listed in the sitemap").uncheck()
    await expect(tab.get_by_label("Found by the site's search")).not_to_be_checked()
    await console.is_saved()
    row = await stored()
    assert (row["route"], row["search"], len(row["categories"])) == ("our-pots", False, 1)
    assert "price" in row["filters"]
    assert "category" not in row["filters"]
    assert (await shop.values("setup/web"))["sitemap"] == {"collections": ["pages", "articles"]}

    await shop.ok("registerCollection", {"key": "team", "label": "Team"})
    await console.go("settings/collections/team")
    await expect(tab.get_by_label("Name", exact=True)).to_have_value("Team")
    await tab.get_by_label("Address", exact=True).fill("people")
    await console.click("Save")
    await expect(tab.get_by_label("Listed in the sitemap")).to_be_checked()
    assert await console.serious_findings() == []


async def test_an_owner_proves_a_domain_and_the_operator_grants_and_takes_back(tab, storage_env):
    async def add(domain):
        await tab.get_by_label("A domain of yours").fill(domain)
        await console.click("Add the domain")
        await expect(tab.get_by_label("A domain of yours")).to_have_value("")

    with running_name_server() as dns:
        async with running_install(storage_env | dns.env, store="plain") as store:
            console = await sign_in(tab, store, await store.token("owner"))
            await console.go("settings/domains")
            await add("shop.example")
            await add("https://WWW.shop.example/")
            check = tab.get_by_role("button", name="Check DNS")
            await expect(check).to_have_count(2)
            await check.first.click()
            await expect(tab.get_by_text("was not found")).to_be_visible()
            dns.add({key: await tab.get_by_label(key).first.input_value() for key in ("name", "value")})
            await check.first.click()
            await expect(tab.get_by_role("link", name="https://shop.example")).to_be_visible()
            await expect(check).to_have_count(1)
            assert await console.serious_findings() == []

            await console.click("Sign out")
            await expect(tab.get_by_role("heading", level=1)).to_have_text("Sign in")
            await Console.signed_in(store, tab)
            await console.go("settings/domains")
            await add("New.example")
            await expect(tab.get_by_role("button", name="Revoke new.example")).to_be_visible()
            await expect(check).to_have_count(1)
            await console.click("Grant it without proof")
            await expect(check).to_have_count(0)
            await console.click("Revoke shop.example")
            await submit(console, "Take it back")
            await expect(tab.get_by_role("link", name="https://www.shop.example")).to_be_visible()
            await console.click("Make main: new.example")
            await submit(console, "Make it the address")
            await console.click("Remove www.shop.example")
            await submit(console, "Remove")
            assert (await store.api("/project/domains/read"))["domains"] == ["new.example"]


async def test_a_store_is_copied_and_made_and_an_editor_sees_only_their_settings(console, shop):
    tab = console.tab
    switch = tab.get_by_title("Switch store")
    await switch.click()
    await console.click("Duplicate this store")
    await console.dialog.get_by_label("Id", exact=True).fill("twin")
    async with tab.expect_event("load"):
        await console.click("Duplicate")
    assert (await shop.page("/files/favicon.svg", "twin.localhost")).status_code == 200
    await switch.click()
    await console.click("New store")
    await console.dialog.get_by_label("Name", exact=True).fill("Crème & Co")
    await console.dialog.get_by_label("A blog").check()
    await console.dialog.get_by_label("Main language").select_option(label="French")
    await console.dialog.get_by_label("Further languages").select_option(label="German")
    assert await console.serious_findings() == []
    await console.click("Create")
    await expect(switch).to_have_text("Crème & Co")
    assert '<html lang="fr"' in (await shop.page("/", "creme-co.localhost")).text
    assert (await shop.page("/de/articles/feed.xml", "creme-co.localhost")).status_code == 200
    await switch.click()
    await tab.get_by_role("link", name="sample").click()
    await expect(switch).to_have_text("Galet")

    await console.click("Sign out")
    await expect(tab.get_by_role("heading", level=1)).to_have_text("Sign in")
    await sign_in(tab, shop, await shop.token("editor"))
    await console.go("settings/payment")
    site = tab.get_by_role("navigation", name="Site settings")
    await expect(site.get_by_role("link")).to_have_text(["Redirects", "Brief"])
    await expect(tab.get_by_role("navigation", name="Shop settings")).to_have_count(0)
