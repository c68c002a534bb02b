"""`storewright purge`: removes a deleted file or entry for good."""

import click

from storewright.cli.options import CommandContext, client_command, printable


@click.command()
@click.argument("path", required=False)
@click.option("--dry-run", is_flag=True, help="Only say what would go, and what would remain.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@client_command
async def purge(ctx: CommandContext, path: str | None, dry_run: bool, yes: bool) -> None:
    """Purge a deleted file or entry from storage and history. It cannot be undone.

    Without a PATH, list what has been deleted.
    """
    from storewright.api.contracts.forgetting import PURGE

    if path is None:
        await _list_deleted(ctx)
        return
    plan = await ctx.store.call(PURGE, path=path, dry_run=True)
    lines = [f"This purges {plan['revisions']} revisions, and {plan['bytes']:,} bytes of files, of:"]
    lines += [f"  {each}" for each in plan["paths"]]
    if plan["sharedWith"]:
        lines += ["The same bytes stay, for:", *(f"  {each}" for each in plan["sharedWith"])]
    lines += ["It does not reach:", *(f"  {each}" for each in plan["notReached"])]
    click.echo(printable("\n".join(lines)))
    if dry_run:
        return
    if not yes:
        click.confirm("It cannot be undone. Purge it?", abort=True)
    done = await ctx.store.call(PURGE, path=path, confirmation=plan["confirmation"])
    if not done["finished"]:
        raise click.ClickException(
            "The purge was interrupted. The tick finishes it, and so does this command."
        )
    click.echo("Purged.")


async def _list_deleted(ctx: CommandContext) -> None:
    from storewright.api.contracts.forgetting import LIST_DELETED

    cursor = None
    while True:
        page = await ctx.store.call(LIST_DELETED, cursor=cursor)
        for thing in page["deleted"]:
            note = "  (still live)" if thing["isLive"] else ""
            click.echo(printable(f"{thing['deleted']}  {thing['path']}{note}"))
        if not (cursor := page.get("cursor")):
            return
