"""`storewright store`: create, list, copy and back up stores."""

import click

from storewright.cli.backups import backup, copy, restore
from storewright.cli.options import Target, client_command, print_json


@click.group(commands=[backup, restore, copy])
def store() -> None:
    """Create, list, copy, back up and restore stores."""


@store.command()
@click.argument("store_id")
@click.option("--name", help="What visitors see. Default: the id.")
@click.option(
    "--locale", "locales", multiple=True, help="Repeat for each language, the default first. Default: en."
)
@click.option("--sample", is_flag=True, help="Start from the sample shop instead of an empty home page.")
@client_command
async def create(
    target: Target, store_id: str, name: str | None, locales: tuple[str, ...], sample: bool
) -> None:
    """Create a store, published."""
    body = {"storeId": store_id, "name": name, "locales": list(locales) or None, "sample": sample}
    print_json(await target.ask("/project/stores/create", **body))


@store.command("list")
@client_command
async def list_stores(target: Target) -> None:
    """List the stores that the token can reach."""
    print_json(await target.connection.api("/project/stores/list", {}))


@store.command()
@click.argument("names", metavar="[DOMAIN]...", nargs=-1)
@click.option("--clear", is_flag=True, help="Give them all up.")
@click.option("--verify", is_flag=True, help="Look for the DNS records of those that are pending.")
@click.option("--take-back", metavar="DOMAIN", help="For the operator: take it from whichever store has it.")
@client_command
async def domains(
    target: Target, names: tuple[str, ...], clear: bool, verify: bool, take_back: str | None
) -> None:
    """Show a store's own domains, or set them all. The first is canonical, and the rest redirect to it.

    Those that the operator sets are served at once. An owner's are pending until DNS proves them.
    """
    if take_back:
        if names or clear or verify:
            raise click.UsageError("Give --take-back by itself.")
        print_json(await target.connection.api("/project/domains/revoke", {"domain": take_back}))
        return
    if names or clear:
        answer = await target.ask("/project/domains/write", domains=list(names))
    else:
        answer = await target.ask("/project/domains/read")
    if verify:
        answer = await target.ask("/project/domains/verify")
    print_json(answer)
    if verify and "pending" in answer:
        raise click.exceptions.Exit(1)


@store.command()
@click.argument("address", default="/")
@client_command
async def link(target: Target, address: str) -> None:
    """Print a link to a page: a signed one for demo, the public one with --env prod."""
    click.echo((await target.ask("/project/preview", address=address))["url"])
