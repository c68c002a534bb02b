"""`storewright service`: what only a person may do to a service. The rest is `storewright call`."""

import sys

import click

from storewright.cli.options import CommandContext, client_command, print_json


@click.group()
def service() -> None:
    """Manage a store's services."""


@service.group()
def secret() -> None:
    """Set, list and delete a service's secrets. Demo and prod each have their own."""


@secret.command("set")
@click.argument("service_id", metavar="SERVICE")
@click.argument("name")
@click.option(
    "--host",
    "hosts",
    multiple=True,
    help="A host that it may be sent to. Repeatable. With none, it keeps the hosts that you last gave it.",
)
@client_command
async def set_secret(ctx: CommandContext, service_id: str, name: str, hosts: tuple[str, ...]) -> None:
    """Set a secret. Its value is asked for, or read from standard input, so no shell history holds it."""
    from storewright.api.contracts.services import SET_SECRET

    value = click.prompt(name, hide_input=True, err=True) if sys.stdin.isatty() else _piped()
    print_json(
        await ctx.store.call(SET_SECRET, id=service_id, name=name, value=value, hosts=list(hosts) or None)
    )


@secret.command("list")
@click.argument("service_id", metavar="SERVICE")
@client_command
async def list_secrets(ctx: CommandContext, service_id: str) -> None:
    """Show which secrets are set, by whom, and for which hosts. Values are never shown."""
    from storewright.api.contracts.services import LIST_SECRETS

    print_json(await ctx.store.call(LIST_SECRETS, id=service_id))


@secret.command("delete")
@click.argument("service_id", metavar="SERVICE")
@click.argument("name")
@client_command
async def delete_secret(ctx: CommandContext, service_id: str, name: str) -> None:
    """Delete a secret's value."""
    from storewright.api.contracts.services import DELETE_SECRET

    print_json(await ctx.store.call(DELETE_SECRET, id=service_id, name=name))


def _piped() -> str:
    try:
        return sys.stdin.buffer.read().decode()
    except UnicodeDecodeError:
        raise click.ClickException("The value is not UTF-8 text. Save it as UTF-8.") from None
