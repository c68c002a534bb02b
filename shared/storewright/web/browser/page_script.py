"""Runs the functions of `in_page/` in a world of their own, which the page's scripts cannot alter."""

from functools import cache
from typing import Any, Literal

from playwright.async_api import CDPSession, Error

from storewright.jsontext import Json, as_text
from storewright.resources import CONSOLE_FOLDER


@cache
def _source() -> str:
    return (CONSOLE_FOLDER / "look-checks.js").read_text("utf-8")


class PageScript:
    """The script, in the document that a page shows now."""

    def __init__(self, session: CDPSession, world: int) -> None:
        self._session = session
        self._world = world

    @classmethod
    async def enter(cls, session: CDPSession) -> "PageScript":
        tree = await session.send("Page.getFrameTree")
        world = await session.send("Page.createIsolatedWorld", {"frameId": tree["frameTree"]["frame"]["id"]})
        return cls(session, world["executionContextId"])

    async def call(self, name: Literal["settle", "locate", "check"], arguments: Json) -> Any:
        # Each call has a scope of its own, so that it remembers no measure from before.
        expression = f"(() => {{\n{_source()}\nreturn look.{name}({as_text(arguments)});\n}})()"
        answer = await self._session.send(
            "Runtime.evaluate",
            {
                "expression": expression,
                "contextId": self._world,
                "awaitPromise": True,
                "returnByValue": True,
            },
        )
        if failure := answer.get("exceptionDetails"):
            raise Error(failure.get("exception", {}).get("description") or failure["text"])
        return answer["result"].get("value")
