"""`storewright export`."""

import base64
import shutil
import tempfile
from pathlib import Path
from typing import Literal

import click

from storewright.cli.options import CommandContext, client_command, print_json


@click.command("export")
@click.argument("collection")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--format", "kind", type=click.Choice(["csv", "xlsx"]), help="Default: by the file's name.")
@click.option("--shopify", is_flag=True, help="Write products in Shopify's columns.")
@click.option("--locale", help="Only this language. Default: all, or for Shopify the first.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@client_command
async def export(
    ctx: CommandContext,
    collection: str,
    file: Path | None,
    kind: Literal["csv", "xlsx"] | None,
    shopify: bool,
    locale: str | None,
    force: bool,
) -> None:
    """Write a collection as CSV or xlsx, by default to COLLECTION.csv.

    Edit the file in a spreadsheet and import it: only the edited cells change.
    """
    from storewright.api.contracts.listings import EXPORT_ENTRIES

    file = file or Path(f"{collection}.{kind or 'csv'}")
    kind = kind or ("xlsx" if file.suffix.lower() == ".xlsx" else "csv")
    if file.exists() and not force:
        raise click.ClickException(f"{file} exists, and may hold edits. Give another name, or --force.")
    first = locale or (await ctx.store.root())["locales"][0]
    entries = 0
    notes: list[str] = []
    cursor = None
    # A failure then leaves no file that looks whole.
    with tempfile.TemporaryFile() as content:
        # Without the byte order mark, Excel does not read the file as UTF-8.
        content.write("\ufeff".encode() if kind == "csv" else b"")
        while True:
            page = await ctx.store.call(
                EXPORT_ENTRIES,
                path=f"{first}/{collection}",
                format=kind,
                columns="shopify" if shopify else "fields",
                every_language=not locale and not shopify,
                cursor=cursor,
            )
            content.write(base64.b64decode(page["xlsx"]) if "xlsx" in page else page["csv"].encode())
            entries += page["entries"]
            notes += page["notes"]
            if not (cursor := page.get("cursor")):
                break
        if not entries and not await ctx.store.find(f"schemas/{collection}"):
            raise click.ClickException(f'This store has no collection "{collection}".')
        content.seek(0)
        try:
            with file.open("wb") as saved:
                shutil.copyfileobj(content, saved)
        except OSError as error:
            raise click.FileError(str(file), error.strerror) from None
    print_json({"file": str(file), "entries": entries, "notes": notes})
