"""`storewright store backup`, `restore` and `copy`."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from storewright.cli.options import CommandContext, client_command, printable
from storewright.errors import ApiError

if TYPE_CHECKING:
    from storewright.cli.connection import Connection

_with_balance = click.option(
    "--with-balance", is_flag=True, help="Give the new store the wallet's balance, whoever made the backup."
)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@client_command
async def backup(ctx: CommandContext, file: Path) -> None:
    """Save a whole store, as it is at one moment, with its files, history, wallet and chats, as a zip."""
    try:
        # Made beside its place, so that a failure leaves an earlier backup whole.
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder, "backup.zip")
            await _back_up(ctx.connection, ctx.store.store_id, draft)
            draft.chmod(0o600)
            draft.replace(file)
    except OSError as error:
        raise ApiError("invalid", f"{file} cannot be written: {error.strerror}.") from None
    click.echo(f'Saved "{ctx.store.store_id}" in {file}.')


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--as", "store_id", metavar="STORE_ID", help="Default: the id that it had.")
@_with_balance
@client_command
async def restore(ctx: CommandContext, file: Path, store_id: str | None, with_balance: bool) -> None:
    """Make a new store from a backup. No store is ever overwritten."""
    await _restore(ctx.connection, store_id, file, with_balance=with_balance)


@click.command()
@click.argument("store_id")
@click.option("--from-local", is_flag=True, help="From the data folder to STOREWRIGHT_URL.")
@click.option("--to-local", is_flag=True, help="From STOREWRIGHT_URL to the data folder.")
@_with_balance
@client_command
async def copy(
    ctx: CommandContext, store_id: str, from_local: bool, to_local: bool, with_balance: bool
) -> None:
    """Copy the store that --store names to a new one, STORE_ID."""
    from storewright.cli.connection import Local
    from storewright.cli.local import open_local

    async def between(source: "Connection", destination: "Connection") -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "backup.zip")
            await _back_up(source, ctx.store.store_id, file)
            await _restore(destination, store_id, file, with_balance=with_balance)

    if not from_local and not to_local:
        await between(ctx.connection, ctx.connection)
        return
    if from_local == to_local or not os.environ.get("STOREWRIGHT_URL"):
        raise ApiError("invalid", "Give one of --from-local and --to-local, and set STOREWRIGHT_URL.")
    async with aclosing(Local(await open_local(ctx.data), None)) as local:
        if from_local:
            await between(local, ctx.connection)
        else:
            await between(ctx.connection, local)


async def _back_up(connection: "Connection", store_id: str, file: Path) -> None:
    from storewright.api.clients import backups
    from storewright.api.seam import StoreClient

    with _bar("Reading") as progress:
        manifest = await backups.back_up(StoreClient(connection.api, store_id), file, progress)
    if count := manifest.chats_left_out:
        click.echo(f"It leaves out {count} of other people's chats. The operator's backup holds everyone's.")


async def _restore(connection: "Connection", store_id: str | None, file: Path, *, with_balance: bool) -> None:
    from storewright.api.clients import backups
    from storewright.api.seam import StoreClient

    manifest = backups.checked_manifest(file)
    store = StoreClient(connection.api, store_id or manifest.store_id)
    with _bar("Writing") as progress:
        notes = await backups.restore(store, file, manifest, progress, with_balance=with_balance)
    made = f'Made "{store.store_id}", with {manifest.records} records and {len(manifest.blobs)} files.'
    click.echo(printable("\n".join([made, *notes])))


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    with click.progressbar(length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done, total: bar.update(100 * done // total - bar.pos)
