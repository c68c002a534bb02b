"""`storewright wallet`: a store's credit and usage."""

from typing import TYPE_CHECKING, cast

import click

from storewright.cli.options import CommandContext, client_command, print_json

if TYPE_CHECKING:
    from datetime import date
    from decimal import Decimal

    from storewright.api.contracts.billing import Dimension


@click.group()
def wallet() -> None:
    """See a store's credit and usage, and top it up."""


@wallet.command()
@client_command
async def balance(ctx: CommandContext) -> None:
    """Show the balance, in US dollars."""
    from storewright.api.contracts.billing import READ_WALLET

    print_json(await ctx.store.call(READ_WALLET))


@wallet.command(context_settings={"ignore_unknown_options": True})
@click.argument("usd")
@click.option(
    "--reference", help="Such as a payment's id. Repeating a top-up with the same one adds nothing."
)
@client_command
async def topup(ctx: CommandContext, usd: str, reference: str | None) -> None:
    """Add US dollars; a negative amount takes them back. For the operator."""
    from storewright.api.contracts.billing import TOP_UP

    # The amount goes as it was typed: core reads it, and words any refusal.
    print_json(await ctx.store.with_ticket(key=reference).call(TOP_UP, amount_usd=cast("Decimal", usd)))


@wallet.command()
@click.option(
    "--by", multiple=True, type=click.Choice(["day", "user", "agent", "model"]), help="Repeat to combine."
)
@click.option("--since", metavar="YYYY-MM-DD")
@click.option("--until", metavar="YYYY-MM-DD")
@client_command
async def usage(
    ctx: CommandContext, by: tuple["Dimension", ...], since: str | None, until: str | None
) -> None:
    """List tokens and cost."""
    from storewright.api.contracts.billing import LIST_USAGE

    # The days go as they were typed: core reads them, and words any refusal.
    first_day = cast("date | None", since)
    last_day = cast("date | None", until)
    print_json(await ctx.store.call(LIST_USAGE, by=list(by), since=first_day, until=last_day))
