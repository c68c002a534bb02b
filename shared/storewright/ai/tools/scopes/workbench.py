"""How the scopes' tools are declared, and how one call's edits become one commit."""

import copy
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

from storewright.ai.tools.kit.rewrite import until_current
from storewright.ai.tools.kit.tool import Effect, Run, Tool, ToolContext, tool
from storewright.api.rights import Capability
from storewright.api.shapes import Shape
from storewright.content.documents.readings import WHOLE
from storewright.errors import ApiError
from storewright.jsontext import Json

A = TypeVar("A", bound=Shape)


class Workbench:
    """Reads each document once, and shows what was put on it. It saves when the tool returns."""

    def __init__(self, ctx: ToolContext) -> None:
        self.ctx = ctx
        self._revs: dict[str, int] = {}
        self._values: dict[str, Json | None] = {}
        self._changed: dict[str, None] = {}
        self._texts: list[Json] = []

    async def find(self, path: str) -> Json | None:
        if path not in self._values:
            stored = await self.ctx.store.find(path, editing=True)
            self._revs[path], self._values[path] = (stored["rev"], stored["values"]) if stored else (0, None)
        return copy.deepcopy(self._values[path])

    async def rev(self, path: str) -> int:
        await self.find(path)
        return self._revs[path]

    async def put(self, path: str, values: Json | None) -> None:
        """None deletes it."""
        if await self.find(path) != values:
            self._values[path], self._changed[path] = values, None

    def put_text(self, path: str, rev: int, content: str) -> None:
        """Writes the text file that was read at `rev`."""
        self._texts.append({"path": path, "rev": rev, "content": content})

    async def show(self, path: str, keys: Iterable[str] = (WHOLE,)) -> None:
        """Notes that the result shows these keys of the document, or that there is no such document."""
        rev = await self.rev(path)
        self.ctx.store.shown.keys(path, rev, keys if rev else [WHOLE])

    async def show_missing(self) -> None:
        for path in [path for path, values in self._values.items() if values is None]:
            await self.show(path)

    async def locales(self) -> list[str]:
        return list((await self.find(f"store/{self.ctx.store.store_id}") or {}).get("locales", ["en"]))

    async def locale(self, wanted: str | None = None) -> str:
        """The one asked for, else the editor's, else the default."""
        locales = await self.locales()
        if (locale := wanted or self.ctx.editor.get("locale") or locales[0]) not in locales:
            raise ApiError("invalid", f"The locales are: {', '.join(locales)}.")
        return locale

    async def collections(self) -> list[Json]:
        return list((await self.find("setup/data") or {}).get("collections", []))

    async def listed(self, folder: str, **options: Any) -> AsyncIterator[Json]:
        async for document in self.ctx.store.everything_in(folder, **options):
            yield document | {"id": document["path"].removeprefix(f"{folder}/")}

    async def commit(self, answer: Json) -> Json:
        writes = [
            {"path": path, "rev": self._revs[path], "values": self._values[path]} for path in self._changed
        ]
        based_on = {path: rev for path, rev in self._revs.items() if path not in self._changed}
        return await self.ctx.store.change(
            "/admin/replace", writes=writes, texts=self._texts, basedOn=based_on, answer=answer
        )


Work = Callable[[Workbench, A], Awaitable[Json]]


def scope_tool(
    name: str,
    effect: Effect,
    needs: Capability = "store.read",
    *,
    browser: bool = True,
    rehearsable: bool = True,
    subject: tuple[str, ...] = (),
    paths_in: str | None = None,
) -> Callable[[Work[A]], Tool[A]]:
    """Declares `async def run(bench, args)`. An attached editor runs the `browser` tools."""

    def declare(work: Work[A]) -> Tool[A]:
        @wraps(work)
        async def run(ctx: ToolContext, args: A) -> Json:
            return await (_committed if effect in ("write", "destructive") else _read)(ctx, work, args)

        wrapped: Run[A] = run
        toolset = name.partition("_")[0]
        declared = tool(name, effect, needs, toolset=toolset, only_on=("mcp", "stdio", "api"))(wrapped)
        return replace(declared, browser=browser, rehearsable=rehearsable, subject=subject, paths_in=paths_in)

    return declare


async def _read(ctx: ToolContext, work: Work[A], args: A) -> Json:
    bench = Workbench(ctx)
    try:
        return await work(bench, args)
    except ApiError as error:
        if error.code == "not_found":
            await bench.show_missing()
        raise


async def _committed(ctx: ToolContext, work: Work[A], args: A) -> Json:
    """An edit is computed from what is there, so a repeat must find its receipt before it looks at that."""
    ticket = ctx.store.ticket
    if ticket.key:
        probe = ctx.store.with_ticket(replay_only=True)
        try:
            return await probe.change("/admin/replace", writes=[], answer={})
        except ApiError as error:
            if error.code != "not_run" or ticket.replay_only:
                raise

    async def attempt() -> Json:
        bench = Workbench(ctx)
        return await bench.commit(await work(bench, args))

    return await until_current(attempt)
