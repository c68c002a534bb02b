"""`storewright history` and `storewright undo`."""

from typing import TYPE_CHECKING, Any

import click

from storewright.cli.options import PROGRAM, CommandContext, client_command, printable
from storewright.cli.progress import progress_bar

if TYPE_CHECKING:
    from storewright.api.contracts.changes import ListedChange

_PAGE = 25
_REMARKS = {"partlyLive": "partly live", "partlyUndone": "partly undone", "stillLive": "live until published"}


@click.command()
@click.argument("path", required=False)
@click.option("--by", "subject", help="Only this person's.")
@click.option("--via", help="Only those made this way, such as console, agent, mcp, api or cli.")
@click.option("--state", type=click.Choice(["unpublished", "live", "undone"]))
@click.option("--group", help="The changes of a group, by the id that its line shows.")
@click.option("--limit", "-n", type=click.IntRange(min=1), default=20, show_default=True)
@client_command
async def history(ctx: CommandContext, limit: int, **filters: Any) -> None:
    """List the changes, newest first: all of them, or those to the entry at PATH in any language."""
    from storewright.api.contracts.changes import LIST_CHANGES

    cursor = None
    while limit:
        page = await ctx.store.call(
            LIST_CHANGES, grouped=True, limit=min(limit, _PAGE), cursor=cursor, **filters
        )
        for change in page["changes"]:
            _print_change(change)
        if not page["changes"]:
            click.echo("No changes match.")
        if not (cursor := page.get("cursor")):
            return
        limit -= len(page["changes"])
    click.echo("There are more: raise --limit.")


def _print_change(change: "ListedChange") -> None:
    if group := change.get("group"):
        title = group["title"]
        last = f"{PROGRAM} history --group {group['id']}"
    else:
        remarks = [words for key, words in _REMARKS.items() if key in change]
        title = f"{change['title']} [{', '.join([change['state'], *remarks])}]"
        last = change["changeId"]
    click.secho(printable(title), bold=True)
    click.echo(printable(f"  {change['at']}  {change['subject']} through {change['via']}  {last}"))


@click.command()
@click.argument("change_id")
@client_command
async def undo(ctx: CommandContext, change_id: str) -> None:
    """Take a change back. Exits 1 if any of it is left in place."""
    from storewright.api.contracts.history import UNDO
    from storewright.api.progress import watching

    store = ctx.store.with_ticket(via="cli")
    with progress_bar("Undoing") as progress:
        async with watching(store, "undo", progress):
            undone = await store.call(UNDO, undo=change_id)
    click.echo(undone["summary"])
    for conflict in undone.get("conflictsInWords", ()):
        click.echo(printable(f"  {conflict['title']}. {conflict['why']}"))
    if "warning" in undone:
        click.echo(printable(undone["warning"]))
    if "changeId" in undone:
        click.echo(f"The undo is the change {undone['changeId']}.")
    if undone["conflicts"]:
        raise click.exceptions.Exit(1)
