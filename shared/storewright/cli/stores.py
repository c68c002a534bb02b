"""`storewright store`: create, list, copy, back up and delete stores."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from storewright.cli.backups import backup, copy, restore
from storewright.cli.options import CommandContext, client_command, print_json

if TYPE_CHECKING:
    from storewright.api.contracts.stores import Starter


@click.group(commands=[backup, restore, copy])
def store() -> None:
    """Create, list, copy, back up, restore and delete stores."""


@store.command()
@click.argument("store_id")
@click.option("--name", help="What visitors see. Default: the id.")
@click.option(
    "--locale", "locales", multiple=True, help="Repeat for each language, the default first. Default: en."
)
@click.option(
    "--starter",
    type=click.Choice(["shop", "blog", "business", "empty", "bare"]),
    help="The site to start from. Default: empty, with a layout and sections. A bare store has neither.",
)
@click.option("--sample", is_flag=True, help="Start from the sample shop instead of a starter.")
@client_command
async def create(
    ctx: CommandContext,
    store_id: str,
    name: str | None,
    locales: tuple[str, ...],
    starter: "Starter | None",
    sample: bool,
) -> None:
    """Create a store, published."""
    from storewright.api.contracts import stores

    new_store = replace(ctx.store, store_id=store_id)
    created = await new_store.call(
        stores.CREATE, name=name, locales=list(locales) or None, starter=starter, sample=sample
    )
    print_json(created)


@store.command("list")
@client_command
async def list_stores(ctx: CommandContext) -> None:
    """List the stores that the token can reach."""
    from storewright.api.contracts import stores
    from storewright.api.seam import call_route

    print_json(await call_route(ctx.connection.api, stores.LIST))


@store.command()
@click.argument("store_id")
@click.option("--confirm", metavar="STORE_ID", help="The id once more, in place of being asked for it.")
@client_command
async def delete(ctx: CommandContext, store_id: str, confirm: str | None) -> None:
    """Delete a store, with its history, files, orders, chats, members and wallet. It cannot be undone."""
    from storewright.api.contracts import stores

    if confirm is None:
        click.echo(f'This deletes everything of "{store_id}" for good. `store backup` would keep a copy.')
        confirm = str(click.prompt("Type the store's id to go on"))
    print_json(await replace(ctx.store, store_id=store_id).call(stores.DELETE, confirm=confirm))


@store.command()
@click.argument("names", metavar="[DOMAIN]...", nargs=-1)
@click.option("--clear", is_flag=True, help="Give them all up.")
@click.option("--verify", is_flag=True, help="Look for the DNS records of those that are pending.")
@click.option("--take-back", metavar="DOMAIN", help="For the operator: take it from whichever store has it.")
@client_command
async def domains(
    ctx: CommandContext, names: tuple[str, ...], clear: bool, verify: bool, take_back: str | None
) -> None:
    """Show a store's own domains, or set them all. The first is canonical, and the rest redirect to it.

    Those that the operator sets are served at once. An owner's are pending until DNS proves them.
    """
    from storewright.api.contracts import routing
    from storewright.api.seam import call_route

    if take_back:
        if names or clear or verify:
            raise click.UsageError("Give --take-back by itself.")
        print_json(await call_route(ctx.connection.api, routing.REVOKE_DOMAIN, domain=take_back))
        return
    if names or clear:
        answer = await ctx.store.call(routing.WRITE_DOMAINS, domains=list(names))
    else:
        answer = await ctx.store.call(routing.READ_DOMAINS)
    if verify:
        answer = await ctx.store.call(routing.VERIFY_DOMAINS)
    print_json(answer)
    if verify and "pending" in answer:
        raise click.exceptions.Exit(1)


@store.command()
@click.argument("address", default="/")
@client_command
async def link(ctx: CommandContext, address: str) -> None:
    """Print a link to a page: a signed one for demo, the public one with --env prod."""
    from storewright.api.contracts.previews import MAKE_PAGE_LINK

    made = await ctx.store.call(MAKE_PAGE_LINK, address=address)
    click.echo(made["url"])
