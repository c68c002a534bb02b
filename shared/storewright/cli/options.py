"""What the commands share: their options, running async, and printing."""

import asyncio
import functools
import json
import os
import re
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING

import click

from storewright.errors import ApiError, naming_a_full_disk
from storewright.frozen import frozen

if TYPE_CHECKING:
    from storewright.api.seam import StoreClient
    from storewright.cli.connection import Connection
    from storewright.content.documents.paths import Env

# For suggested commands. Started by `uv run`, the program is not on the person's PATH.
PROGRAM = "uv run storewright" if "UV" in os.environ else "storewright"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=".storewright",
    envvar="STOREWRIGHT_DATA",
    show_default=True,
    help="The local data folder.",
)


@frozen
class CommandContext:
    connection: "Connection"
    # The store and the environment that --store and --env name.
    store: "StoreClient"
    data: Path


def run(work: Coroutine[object, object, None]) -> None:
    try:
        with naming_a_full_disk():
            asyncio.run(work)
    except ApiError as error:
        raise click.ClickException(printable(error.message)) from None


def client_command(command: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """Gives a command --store, --env and --data, and calls it with a connected `CommandContext`."""

    @click.option(
        "--store", envvar="STOREWRIGHT_STORE", help="The store's id. Default: the token's, or sample."
    )
    @click.option("--env", type=click.Choice(["demo", "prod"]), default="demo", show_default=True)
    @data_option
    @functools.wraps(command)
    def connected(store: str | None, env: "Env", data: Path, **arguments: object) -> None:
        from storewright.api.seam import StoreClient
        from storewright.cli.connection import connect

        async def work() -> None:
            async with connect(data) as connection:
                store_id = store or await connection.default_store()
                client = StoreClient(connection.api, store_id, env)
                await command(CommandContext(connection, client, data), **arguments)

        run(work())

    return connected


def printable(text: str) -> str:
    """A store's or a model's text must not be able to drive the terminal."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def print_json(value: object) -> None:
    click.echo(printable(json.dumps(value, ensure_ascii=False, indent=2)))
