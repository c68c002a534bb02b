"""How a tool waits for the web or for a model."""

from collections.abc import Coroutine
from typing import Any, TypeVar

from storewright.ai.providers.types import ModelDriver, ModelRequest, Step
from storewright.ai.tools.kit.tool import ToolContext

T = TypeVar("T")


async def stoppable(ctx: ToolContext, work: Coroutine[Any, Any, T]) -> T:
    return await (ctx.turn.race(work) if ctx.turn else work)


async def metered_step(ctx: ToolContext, driver: ModelDriver, request: ModelRequest, purpose: str) -> Step:
    await ctx.meter.admit()
    step = await stoppable(ctx, driver.step(request, lambda kind, text: None))
    await ctx.meter.add(step, purpose)
    return step
