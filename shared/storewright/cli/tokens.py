"""`storewright token`: make, list and revoke a store's tokens."""

from typing import TYPE_CHECKING

import click

from storewright.cli.options import CommandContext, client_command, print_json

if TYPE_CHECKING:
    from storewright.api.rights import Capability, Role


@click.group()
def token() -> None:
    """Make, list and revoke tokens."""


@token.command()
@click.argument("subject")
@click.option(
    "--role",
    type=click.Choice(["viewer", "editor", "designer", "owner"]),
    default="editor",
    show_default=True,
)
@click.option("--publish", is_flag=True, help="Add the right to change the live site.")
@click.option("--only", multiple=True, metavar="RIGHT", help="Narrow it to these rights, such as store.read.")
@click.option("--expires-in", type=int, metavar="SECONDS", help="Default: never.")
@client_command
async def create(
    ctx: CommandContext,
    subject: str,
    role: "Role",
    publish: bool,
    only: tuple["Capability", ...],
    expires_in: int | None,
) -> None:
    """Make a token for a person or a program. It is shown only this once."""
    from storewright.api.contracts.access import CREATE_TOKEN

    made = await ctx.store.call(
        CREATE_TOKEN,
        subject=subject,
        role=role,
        publish=publish,
        capabilities=list(only) or None,
        expires_in=expires_in,
    )
    print_json(made)


@token.command("list")
@client_command
async def list_tokens(ctx: CommandContext) -> None:
    """List the tokens that work."""
    from storewright.api.contracts.access import LIST_TOKENS

    print_json(await ctx.store.call(LIST_TOKENS))


@token.command()
@click.argument("token_id")
@client_command
async def revoke(ctx: CommandContext, token_id: str) -> None:
    """Revoke a token, by the tokenId that `list` shows."""
    from storewright.api.contracts.access import REVOKE_TOKEN

    print_json(await ctx.store.call(REVOKE_TOKEN, token_id=token_id))
