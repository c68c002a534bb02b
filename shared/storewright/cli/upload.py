"""`storewright upload`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from storewright.cli.options import Target, client_command, printable
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.jsontext import Json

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
    target: Target, paths: tuple[Path, ...], to: str, schema: str | None, **options: Any
) -> None:
    """Upload files, or folders with all that is in them but hidden files and links. Nothing is replaced."""
    from storewright.api.seam import StoreClient, WriteTicket

    change_id = new_id("chg")
    store = StoreClient(target.connection.api, target.store_id, target.env, WriteTicket(change_id, "cli"))
    files = [found for path in paths for found in _files_in(path)]
    if not files:
        raise ApiError("invalid", "There is no file to upload there.")
    added = failed = 0
    for file, name in files:
        try:
            result = await _send(
                store, file, f"{to.strip('/')}/{name}".lstrip("/"), options | {"schema_id": schema}
            )
        except ApiError as error:
            if error.code in ("unauthorized", "unavailable", "disk_full"):
                raise
            failed += 1
            click.echo(printable(f"{file}: {error.message}"), err=True)
            continue
        added += not result.get("unchanged")
        click.echo(result["bundle"]["url"] if "bundle" in result else result["url"])
        if "warning" in result:
            click.echo(printable(f"{file}: {result['warning']}"), err=True)
    tally = {"added": added, "there already": len(files) - added - failed, "failed": failed}
    summary = ", ".join(f"{count} {what}" for what, count in tally.items() if count)
    click.echo(f"{summary}." + (f" The change is {change_id}, in {target.env}." if added else ""), err=True)
    if failed:
        raise click.exceptions.Exit(1)


async def _send(store: "StoreClient", file: Path, name: str, options: Json) -> "UploadedFile":
    from storewright.api.clients.uploading import open_file, upload_file

    if name != name.encode(errors="replace").decode():
        raise ApiError("invalid", "Its name is not UTF-8. Rename it.")
    with open_file(file) as source:
        size = source.seek(0, os.SEEK_END)
        hidden = not sys.stderr.isatty()
        with click.progressbar(length=size, label=printable(name), file=sys.stderr, hidden=hidden) as bar:
            return await upload_file(store, name, source, lambda held: bar.update(held - bar.pos), **options)


def _files_in(path: Path) -> Iterator[tuple[Path, str]]:
    """Each file, with its name in the store. A folder keeps its own name."""
    if not path.is_dir():
        yield path, path.name
        return
    for file in sorted(path.rglob("*")):
        within = file.relative_to(path)
        if file.is_file() and not file.is_symlink() and not any(part[0] == "." for part in within.parts):
            yield file, (path.resolve().name / within).as_posix()
