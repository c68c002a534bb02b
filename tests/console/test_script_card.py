"""A script's card, in Chromium."""

from playwright.async_api import expect

from tests.fakes.providers import Call, Reply
from tests.support.script import step
from tests.support.scripting import script

BODY = """
await store.update("en/pages/about", { title: "Us" });
await store.update("fr/pages/contact", { title: "Nous" });
await store.remove("en/articles/finding-a-glaze");
await store.update("en/products/dune-vase", { "variants.0.price": 0 });"""


async def test_every_line_is_in_sight_beside_the_buttons(console, shop, fake):
    await console.tab.get_by_role("link", name="Open the chat").click()
    fake.play(step(Call("runScript", script(BODY))), Reply("Done."))
    await console.say("Tidy up")
    card = console.tab.get_by_role("group", name="Confirmation")
    lines = card.locator(".review-line > summary")
    await expect(lines).to_have_count(4)
    await expect(card.locator(".review-line[open]")).to_have_count(0)
    for line in await lines.all():
        await expect(line).to_be_in_viewport()
    await lines.get_by_text("Dune vase: price down 100%").click()
    await expect(card).to_contain_text("€54.00 → €0.00")
