"""The control of each kind of field, and a product's variants."""

import pytest
from playwright.async_api import expect

from storewright.content.fields.kinds import KINDS

pytestmark = pytest.mark.anyio

THING = "en/things/one"
DECLARED = {
    "select": {"options": ["Red", "Blue"]},
    "reference": {"collection_ref": "products"},
    "list": {"fields": [{"key": "question", "kind": "text"}, {"key": "answer", "kind": "text"}]},
}


def box(within, label):
    return within.get_by_label(label, exact=True)


async def test_every_kind_is_filled_in_without_json(console, shop):
    tab = console.tab
    fields = [{"key": f"a_{kind}", "kind": kind} | DECLARED.get(kind, {}) for kind in KINDS]
    fields += [{"key": "tags", "kind": "list", "of": {"kind": "text"}}]
    await shop.ok("writeSchema", {"id": "things", "fields": fields})
    questions = [{"question": "Why?", "answer": "Because"}, {"question": "When?", "answer": "Now"}]
    await shop.write(THING, {"title": "كوب", "a_list": questions, "left": {"over": 3}})
    await console.go("content/things/en/one")
    await expect(box(tab, "Title")).to_have_css("direction", "rtl")
    await expect(box(tab, "Over")).to_have_value("3")

    # A row that someone adds above does not take the typing.
    await box(tab, "Answer").nth(1).press("End")
    await shop.write(THING, {"a_list": [{"question": "Who?"}, *questions]})
    await expect(box(tab, "Answer")).to_have_count(3)
    await tab.keyboard.type(" or never")
    await console.click("Move A list 3 up")
    await expect(tab.get_by_role("button", name="Move A list 2 up")).to_be_focused()
    await console.click("Remove A list 1")

    await box(tab, "A number").press_sequentially("12,50")
    await expect(box(tab, "A number")).to_have_value("12,50")
    await box(tab, "A money").fill("4")
    await box(tab, "A money").blur()
    await box(tab, "A money").select_text()
    await tab.keyboard.type("1,250")
    await expect(tab.get_by_text("Not saved: type a number")).to_be_visible()
    await box(tab, "A boolean").check()
    await box(tab, "A date").press_sequentially("03012027")
    await box(tab, "A select").select_option("Blue")
    await box(tab, "A email").fill("ann")
    await expect(tab.get_by_text("This must be an e-mail address.")).to_be_visible()
    await box(tab, "A email").fill("ann@example.com")
    await box(tab, "A url").fill("www.example.com")
    await box(tab, "A embed").fill('<iframe src="https://www.youtube.com/embed/abcdefghijk"></iframe>')
    await box(tab, "Pick A color").fill("#112233")
    await box(tab, "Tags").fill("new, sale")
    await console.click("Choose A image")
    await console.dialog.get_by_role("button", name="mug.svg").click()
    await tab.get_by_label("Description, for people").fill("A mug")
    await console.click("Choose", tab.get_by_role("group", name="A reference"))
    await console.dialog.get_by_role("button", name="Morning mug").click()
    await console.click("Add a value to A object")
    await box(console.dialog, "Name").fill("weight")
    await box(console.dialog, "It holds").select_option("A number")
    await console.click("Add", console.dialog)
    await box(tab, "Weight").fill("")
    await box(tab, "Weight").fill("7")
    await console.click("Choose an element")
    await console.click("Hero", console.dialog)
    await box(tab, "Heading").fill("Hello")
    await console.is_saved()

    values = await shop.values(THING)
    assert (values["a_element"]["data"]["heading"], values["a_image"]["alt"]) == ("Hello", "A mug")
    wanted = {
        "a_list": [{"question": "When?", "answer": "Now or never"}, questions[0]],
        "a_number": 12.5,
        "a_money": 4,
        "a_boolean": True,
        "a_date": "2027-03-01",
        "a_select": "Blue",
        "a_url": "https://www.example.com",
        "a_embed": "https://www.youtube.com/embed/abcdefghijk",
        "a_color": "#112233",
        "a_reference": "morning-mug",
        "a_object": {"weight": 7},
        "tags": ["new", "sale"],
    }
    assert {key: values.get(key) for key in wanted} == wanted
    await tab.set_viewport_size({"width": 390, "height": 700})
    assert await console.serious_findings() == []
    assert await tab.locator(".main-pane").evaluate("pane => pane.scrollWidth <= pane.clientWidth")


async def test_a_product_gets_sizes_prices_stock_and_photos(console, shop):
    tab = console.tab

    async def stock():
        return (await shop.api("/project/stock/read", env="prod", product="shirt"))["stock"]

    async def count(name, text):
        async with tab.expect_response("**/project/stock/set"):
            await box(tab, f"Stock of {name}").fill(text)
            await tab.keyboard.press("Enter")

    await shop.api("/admin/entries/add", collection="products", title="Shirt")
    await console.go("content/products/en/shirt")
    await box(tab, "Price").press_sequentially("19.90")
    for opener, name, values in [
        ("Add options, such as size or colour", "Size", "S, M"),
        ("Add another option", "Colour", "Red"),
    ]:
        await console.click(opener)
        await box(console.dialog, "Name of the option").fill(name)
        await box(console.dialog, "Values").fill(values)
        await console.click("Add", console.dialog)
    await box(tab, "Add a value to Colour").fill("Blue")
    await tab.keyboard.press("Enter")
    await expect(tab.locator(".entry-variant-name")).to_have_text(
        ["S / Red", "M / Red", "S / Blue", "M / Blue"]
    )
    await box(tab, "Price of M / Red").fill("21")
    await console.click("Remove Blue")
    await expect(console.dialog).to_contain_text("This removes 2 variants")
    await console.click("Remove", console.dialog)

    # A count follows a SKU that is typed after it.
    await count("M / Red", "5")
    async with tab.expect_response("**/project/stock/set"):
        await box(tab, "SKU of M / Red").fill("SHIRT-M")
        await tab.keyboard.press("Tab")
    assert await stock() == {"SHIRT-M": 5}
    await box(tab, "Stock of S / Red").fill("many")
    await tab.keyboard.press("Enter")
    await expect(tab.get_by_text("Not saved: type a whole number")).to_be_visible()
    await count("S / Red", "2")

    await console.click("Give products a gallery")
    await console.click("Add pictures")
    for name in ("mug.svg", "jug.svg"):
        await console.dialog.get_by_role("button", name=name).click()
    await console.click("Add 2 pictures")
    await console.click("Move picture 2 earlier")
    await console.click("Photo of M / Red")
    await console.click("Photo 2")
    await console.click("Let products be exempt from tax")
    await box(tab, "No tax is charged").check()
    await console.click("Publish entry")
    await console.click("Publish now")
    await expect(tab.locator(".entry-bar .badge")).to_have_text("Live")
    live = await shop.values("en/products/shirt", "prod")
    assert [(each["sku"], each["options"], each["price"]) for each in live["variants"]] == [
        ("shirt", {"Size": "S", "Colour": "Red"}, 19.9),
        ("SHIRT-M", {"Size": "M", "Colour": "Red"}, 21),
    ]
    assert [each["src"] for each in live["images"]] == ["/files/jug.svg", "/files/mug.svg"]
    assert (live["variants"][1]["image"]["src"], live["taxExempt"]) == ("/files/mug.svg", True)

    # The live site goes on counting the SKU that it sells, and a sale meanwhile is not typed over.
    await box(tab, "SKU of M / Red").fill("M-2")
    await console.is_saved()
    await expect(box(tab, "Stock of M / Red")).to_have_value("5")
    await box(tab, "Stock of M / Red").fill("6")
    await shop.api(
        "/project/stock/set", env="prod", counts=[{"product": "shirt", "sku": "SHIRT-M", "count": 4}]
    )
    await tab.keyboard.press("Enter")
    await expect(tab.get_by_text("was not set to 6. The stock changed meanwhile")).to_be_visible()
    await expect(box(tab, "Stock of M / Red")).to_have_value("4")
    await count("M / Red", "9")
    assert await stock() == {"shirt": 2, "SHIRT-M": 9}
    assert await console.serious_findings() == []

    # A count outlives a cut network, a reload and a lost answer; and a size needs no Enter.
    await tab.route("**/project/stock/set", lambda route: route.abort())
    await box(tab, "Stock of M / Red").fill("12")
    await box(tab, "Add a value to Size").fill("XL")
    await expect(tab.locator(".save-trouble")).to_contain_text("“Shirt, M / Red” is not saved yet")
    await expect(tab.get_by_text("Saved", exact=True)).to_have_count(0)
    await tab.reload()
    await expect(box(tab, "Stock of M / Red")).to_have_value("12")
    await expect(tab.get_by_role("button", name="Remove XL")).to_be_visible()

    async def lose_answer(route):
        await route.fetch()
        await route.abort()

    async with tab.expect_event("requestfailed", lambda request: request.url.endswith("/stock/set")):
        await tab.route("**/project/stock/set", lose_answer)
    await tab.unroute_all(behavior="wait")
    await expect(tab.get_by_text("Stock saved.")).to_be_visible()
    await console.is_saved()
    assert (await stock()).items() >= {"shirt": 2, "SHIRT-M": 12}.items()

    # A new size of a counted product is not sold without end.
    await box(tab, "Add a value to Size").fill("L")
    await tab.keyboard.press("Enter")
    await expect(box(tab, "Stock of L / Red")).to_have_value("0")
    assert (await stock())["shirt-l-red"] == 0
    await console.click("More actions")
    await console.click("Duplicate")
    await console.click("Duplicate", console.dialog)
    await expect(tab.get_by_role("heading", name="Shirt (copy)")).to_be_visible()
    await expect(box(tab, "Stock of M / Red")).to_have_value("0")
