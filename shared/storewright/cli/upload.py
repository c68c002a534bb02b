"""`storewright upload`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from storewright.cli.options import CommandContext, client_command, printable
from storewright.errors import ApiError
from storewright.ids import new_id

if TYPE_CHECKING:
    from storewright.api.contracts.files import UploadedFile
    from storewright.api.seam import StoreClient


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--to", default="", metavar="FOLDER", help="A folder among the store's files.")
@click.option("--private", is_flag=True, help="Never serve these on the site.")
@click.option("--bundle", is_flag=True, help="Unpack each zip as a template bundle.")
@click.option("--schema", metavar="ID", help="With --field: a schema's id, or elements/ID.")
@click.option("--field", metavar="KEY", help="The image field whose format and variants to make.")
@client_command
async def upload(
    ctx: CommandContext,
    paths: tuple[Path, ...],
    to: str,
    private: bool,
    bundle: bool,
    schema: str | None,
    field: str | None,
) -> None:
    """Upload files, or folders with all that is in them but hidden files and links. Nothing is replaced."""
    change_id = new_id("chg")
    store = ctx.store.with_ticket(change_id=change_id, via="cli")
    files = [found for path in paths for found in _files_in(path)]
    if not files:
        raise ApiError("invalid", "There is no file to upload there.")
    tally = {"added": 0, "there already": 0, "failed": 0}
    for file, own_name in files:
        name = f"{to.strip('/')}/{own_name}".lstrip("/")
        try:
            result = await _send(
                store, file, name, private=private, bundle=bundle, schema=schema, field=field
            )
        except ApiError as error:
            if error.code in ("unauthorized", "unavailable", "disk_full"):
                raise
            tally["failed"] += 1
            click.echo(printable(f"{file}: {error.message}"), err=True)
            continue
        tally["there already" if result.get("unchanged") else "added"] += 1
        click.echo(result["bundle"]["url"] if "bundle" in result else result["url"])
        if "warning" in result:
            click.echo(printable(f"{file}: {result['warning']}"), err=True)
    summary = ", ".join(f"{count} {what}" for what, count in tally.items() if count) + "."
    if tally["added"]:
        summary += f" The change is {change_id}, in {store.env}."
    click.echo(summary, err=True)
    if tally["failed"]:
        raise click.exceptions.Exit(1)


async def _send(
    store: "StoreClient",
    file: Path,
    name: str,
    *,
    private: bool,
    bundle: bool,
    schema: str | None,
    field: str | None,
) -> "UploadedFile":
    from storewright.api.clients.uploading import open_file, upload_file

    if name != name.encode(errors="replace").decode():
        raise ApiError("invalid", "Its name is not UTF-8. Rename it.")
    with open_file(file) as source:
        size = source.seek(0, os.SEEK_END)
        hidden = not sys.stderr.isatty()
        with click.progressbar(length=size, label=printable(name), file=sys.stderr, hidden=hidden) as bar:
            return await upload_file(
                store,
                name,
                source,
                lambda held: bar.update(held - bar.pos),
                private=private,
                bundle=bundle,
                schema_id=schema,
                field=field,
            )


def _files_in(path: Path) -> Iterator[tuple[Path, str]]:
    """Each file, with its name in the store. A folder keeps its own name."""
    if not path.is_dir():
        yield path, path.name
        return
    for file in sorted(path.rglob("*")):
        within = file.relative_to(path)
        if file.is_file() and not file.is_symlink() and not any(part[0] == "." for part in within.parts):
            yield file, (path.resolve().name / within).as_posix()
