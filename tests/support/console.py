"""The console in a browser tab, as a person uses it."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.async_api import Page, expect

from storewright.core.sign_in.credentials import operator_link
from tests.support.install import Install

AXE = Path(__file__).parents[1] / "node/node_modules/axe-core/axe.min.js"


@dataclass
class Console:
    shop: Install
    tab: Page

    @classmethod
    async def signed_in(cls, shop, tab):
        await tab.set_viewport_size({"width": 1440, "height": 900})
        await tab.goto(operator_link(shop.backend.core, shop.url))
        await expect(tab.get_by_role("heading", level=1)).to_have_text("Overview")
        return cls(shop, tab)

    async def go(self, screen):
        await self.tab.goto(f"{self.shop.url}/#/{self.shop.store}/{screen}")

    async def click(self, name, within=None):
        await (within or self.tab).get_by_role("button", name=name, exact=True).click()

    async def say(self, message):
        await self.tab.get_by_label("Message", exact=True).fill(message)
        await self.click("Send")

    async def hears(self, text):
        await expect(self.log).to_contain_text(text)
        await expect(self.tab.get_by_role("button", name="Send", exact=True)).to_be_visible()

    async def point_at(self, selector):
        """At a width that needs no scaling, which Playwright's clicks do not follow."""
        await self.click("mobile width")
        await self.preview.locator(selector).click()

    async def is_saved(self):
        await expect(self.tab.get_by_text("Saved", exact=True)).to_be_visible()

    @property
    def log(self):
        return self.tab.get_by_role("log")

    @property
    def dialog(self):
        return self.tab.get_by_role("dialog").last

    @property
    def preview(self):
        return self.tab.locator(".preview iframe:not(.waiting)").content_frame

    async def serious_findings(self):
        """What axe-core finds. A store's own page, in the preview, is not the console's to answer for."""
        if not AXE.exists():
            pytest.skip("needs npm install in tests/node")
        if not await self.tab.evaluate("'axe' in window"):
            await self.tab.evaluate(f"() => {{ {AXE.read_text()} }}")
        found = await self.tab.evaluate(
            "axe.run({iframes: false, preload: false, resultTypes: ['violations']})"
        )
        serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
        return [(each["id"], each["nodes"][0]["html"]) for each in serious]
