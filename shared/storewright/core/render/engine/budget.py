"""The limits on one page's render."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from storewright.content.templates.handlebars.nodes import TemplateError

MAX_STEPS = 300_000
MAX_SECONDS = 15
MAX_DEPTH = 80
MAX_ELEMENT_DEPTH = 10
MAX_OUTPUT_BYTES = 5 * 1024 * 1024
MAX_READS = 1000
MAX_LISTINGS = 50

_SLICE_SECONDS = 0.005
_SMALL_SOURCE = 16_000

Result = TypeVar("Result")


class Budget:
    """What a render may still spend. Templates meet the limit on steps; the clock catches dear ones."""

    def __init__(self) -> None:
        self._steps = 0
        self._yielded = time.monotonic()
        self._deadline = self._yielded + MAX_SECONDS

    def spend(self, steps: int = 1) -> bool:
        """Counts these steps, and says whether it is time to `pause`."""
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TemplateError(
                f"The page takes more than {MAX_STEPS:,} steps to render. Nest fewer loops, or show less."
            )
        return time.monotonic() - self._yielded > _SLICE_SECONDS

    async def pause(self) -> None:
        """Lets other requests run."""
        await asyncio.sleep(0)
        self._yielded = time.monotonic()
        if self._yielded > self._deadline:
            raise TemplateError(f"The page takes more than {MAX_SECONDS} seconds to render. Show less on it.")


def check_output_size(size: int) -> None:
    if size > MAX_OUTPUT_BYTES:
        raise TemplateError(f"The page is larger than {MAX_OUTPUT_BYTES >> 20} MiB. Show less on it.")


async def off_loop_if_large(work: Callable[..., Result], source: str, *rest: object) -> Result:
    """Runs `work` on a source: in a thread if it is long, since parsing cannot pause."""
    if len(source) <= _SMALL_SOURCE:
        return work(source, *rest)
    return await asyncio.to_thread(work, source, *rest)
