"""`storewright restore`, `storewright editions` and `storewright roll-back`."""

from typing import TYPE_CHECKING, Any

import click

from storewright.cli.options import CommandContext, client_command, printable
from storewright.cli.progress import progress_bar
from storewright.cli.publishing import print_reviewed

if TYPE_CHECKING:
    from storewright.api.contracts.restoring import Restored
    from storewright.api.contracts.route import Route

_dry_run = click.option("--dry-run", is_flag=True, help="Only say what would change.")
_yes = click.option("--yes", "-y", is_flag=True, help="Do not ask.")


@click.command()
@click.argument("to")
@_dry_run
@_yes
@client_command
async def restore(ctx: CommandContext, to: str, dry_run: bool, yes: bool) -> None:
    """Put the working copy back to just after the change TO, to a time, or to what is `live`."""
    from storewright.api.contracts.restoring import RESTORE

    if review_id := await _reviewed(ctx, RESTORE, to, dry_run, None if yes else "Restore the working copy?"):
        await _go_back(ctx, RESTORE, to, review_id, "restore")


@click.command("roll-back")
@click.argument("edition")
@_dry_run
@_yes
@client_command
async def roll_back(ctx: CommandContext, edition: str, dry_run: bool, yes: bool) -> None:
    """Put the live site back to an EDITION, which `editions` lists. The working copy stays."""
    from storewright.api.contracts.restoring import ROLL_BACK

    if review_id := await _reviewed(ctx, ROLL_BACK, edition, dry_run, None if yes else "Roll the site back?"):
        await _go_back(ctx, ROLL_BACK, edition, review_id, "rollback")


@click.command()
@click.option("--all", "lists_all", is_flag=True, help="Every edition, not only the latest.")
@client_command
async def editions(ctx: CommandContext, lists_all: bool) -> None:
    """List the live site's editions, newest first."""
    from storewright.api.contracts.restoring import LIST_EDITIONS

    cursor = None
    while True:
        page = await ctx.store.call(LIST_EDITIONS, limit=25, cursor=cursor)
        for edition in page["editions"]:
            title = edition["title"] + (" (live now)" if "current" in edition else "")
            click.echo(
                printable("  ".join((edition["id"], edition["at"], edition.get("subject", "-"), title)))
            )
        if not (cursor := page.get("cursor")):
            return
        if not lists_all:
            click.echo("`editions --all` lists the earlier ones.")
            return


async def _reviewed(
    ctx: CommandContext, route: "Route[..., Any, Restored]", to: str, dry_run: bool, question: str | None
) -> str | None:
    """Prints the review, and gives its id if it is to be carried out."""
    trial = await ctx.store.call(route, to=to, dry_run=True)
    if trial["total"]:
        await print_reviewed(ctx, trial["reviewId"])
    else:
        click.echo(trial["summary"])
    _print_conflicts(trial)
    for release in trial.get("scheduled", []):
        click.echo(f"This does not cancel the release: {release}")
    if dry_run or not trial["total"]:
        return None
    if question:
        click.confirm(question, abort=True)
    return trial["reviewId"]


async def _go_back(
    ctx: CommandContext, route: "Route[..., Any, Restored]", to: str, review_id: str, kind: str
) -> None:
    from storewright.api.progress import watching

    store = ctx.store.with_ticket(via="cli")
    with progress_bar("Going back") as progress:
        async with watching(store, kind, progress):
            answer = await store.call(route, to=to, review_id=review_id)
    if "changeId" in answer:
        click.echo(f"Done, as the change {answer['changeId']}, which can be undone.")
    _print_conflicts(answer)
    if answer["conflicts"]:
        raise click.exceptions.Exit(1)


def _print_conflicts(answer: "Restored") -> None:
    for conflict in answer["conflicts"]:
        click.echo(printable(f"{conflict['path']}: {conflict['message']}"))
    if "warning" in answer:
        click.echo(printable(answer["warning"]))
