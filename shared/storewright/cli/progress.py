"""The bar that a long job draws on standard error, if that is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from storewright.api.progress import Progress


@contextmanager
def progress_bar(label: str) -> Iterator["Progress | None"]:
    """The bar appears at the first report, so a short job draws none. None where nobody would see it."""
    if not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as stack:
        bar = None

        async def report(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                bar = stack.enter_context(
                    click.progressbar(length=total, label=label, file=sys.stderr, show_pos=True)
                )
            bar.length = total
            bar.update(done - bar.pos)

        yield report
