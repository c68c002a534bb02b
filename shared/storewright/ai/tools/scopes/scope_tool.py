"""How the scopes' tools are declared, and how one call's edits become one commit."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import wraps
from typing import TypeVar

from storewright.ai.tools.kit.rewrite import until_current
from storewright.ai.tools.kit.tool import Effect, Result, Tool, ToolContext, ToolFunction, tool
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.api.contracts import documents
from storewright.api.contracts.documents import ReplacedDocuments
from storewright.api.rights import Capability
from storewright.api.shapes import Shape
from storewright.errors import ApiError

A = TypeVar("A", bound=Shape)


Work = Callable[[DocumentBuffer, A], Awaitable[Result]]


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
    """Declares `async def run(buffer, args)`. An attached editor runs the `browser` tools."""

    def declare(work: Work[A]) -> Tool[A]:
        @wraps(work)
        async def run(ctx: ToolContext, args: A) -> Mapping[str, object]:
            if effect in ("write", "destructive"):
                return await _committed(ctx, work, args)
            return await _read(ctx, work, args)

        wrapped: ToolFunction[A] = run
        toolset = name.partition("_")[0]
        declared = tool(name, effect, needs, toolset=toolset, only_on=("mcp", "stdio", "api"))(wrapped)
        return replace(declared, browser=browser, rehearsable=rehearsable, subject=subject, paths_in=paths_in)

    return declare


async def _read(ctx: ToolContext, work: Work[A], args: A) -> Result:
    buffer = DocumentBuffer(ctx)
    try:
        return await work(buffer, args)
    except ApiError as error:
        if error.code == "not_found":
            await buffer.show_missing()
        raise


async def _committed(ctx: ToolContext, work: Work[A], args: A) -> ReplacedDocuments:
    """Saves the work's edits. They depend on what is there, so a repeat first looks for its receipt."""
    ticket = ctx.store.ticket
    if ticket.key:
        probe = ctx.store.with_ticket(replay_only=True)
        try:
            return await probe.call(documents.REPLACE, writes=[], answer={})
        except ApiError as error:
            if error.code != "not_run" or ticket.replay_only:
                raise

    async def attempt() -> ReplacedDocuments:
        buffer = DocumentBuffer(ctx)
        return await buffer.commit(await work(buffer, args))

    return await until_current(attempt)
