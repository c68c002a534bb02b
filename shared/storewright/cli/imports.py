"""`storewright import`. The file is read here, and never uploaded."""

import os
from pathlib import Path

import click

from storewright.cli.options import CommandContext, client_command, print_json
from storewright.cli.progress import progress_bar
from storewright.content.comparison.titles import title_of_import
from storewright.errors import ApiError
from storewright.ids import new_id


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@click.option("--no-images", is_flag=True, help="Leave images at their old addresses.")
@click.option("--collection", metavar="KEY", help="For a spreadsheet's rows, or WordPress's posts.")
@click.option("--map", "pairs", multiple=True, metavar="COLUMN=FIELD", help="Where their names differ.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The mark before decimals.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]))
@click.option("--encoding", help="Such as windows-1251, where the file leaves doubt.")
@click.option("--sheet", metavar="NAME", help="Which of a workbook's sheets.")
@click.option("--old-site", metavar="URL", help="The old site's address, which Ghost's export lacks.")
@click.option("--overwrite", is_flag=True, help="Replace what was edited here since an earlier import.")
@client_command
async def import_file(
    ctx: CommandContext,
    file: Path,
    dry_run: bool,
    no_images: bool,
    collection: str | None,
    pairs: tuple[str, ...],
    decimal: str | None,
    date_order: str | None,
    encoding: str | None,
    sheet: str | None,
    old_site: str | None,
    overwrite: bool,
) -> None:
    """Import a shop's or a blog's export, or a spreadsheet. Exits 1 if any row is skipped.

    If it is interrupted, the same command goes on with it, as the same change.
    """
    from storewright.ai.tools.importing.job import ImportJob
    from storewright.ai.tools.importing.options import MAX_SOURCE_BYTES, ImportOptions
    from storewright.ai.tools.kit.facilities import Facilities
    from storewright.ai.tools.kit.tool import ToolContext
    from storewright.api.seam import caller_behind
    from storewright.net.fetch import Fetcher

    if file.stat().st_size > MAX_SOURCE_BYTES:
        raise ApiError("too_large", "An import's file is at most 50 MiB. Split it.")
    mapping = {}
    for pair in pairs:
        column, _, key = pair.rpartition("=")
        mapping[column] = key
    options = {
        "collection": collection,
        "mapping": mapping,
        "dryRun": dry_run,
        "images": not no_images,
        "decimal": decimal,
        "dateOrder": date_order,
        "encoding": encoding,
        "sheet": sheet,
        "oldSite": old_site,
        "overwrite": overwrite,
    }
    caller = await caller_behind(ctx.connection.api)
    store = ctx.store.with_ticket(change_id=new_id("chg"), via="cli", title=title_of_import(file.name))
    with progress_bar("Importing") as progress:
        facilities = Facilities(fetcher=Fetcher.from_env(os.environ))
        tool_context = ToolContext(store, caller, facilities, progress=progress)
        job = await ImportJob.open(tool_context, file.read_bytes(), ImportOptions.parse(options))
        await job.run()
    report = await job.report()
    print_json(report)
    if report["skipped"]:
        raise click.exceptions.Exit(1)
