"""`storewright call`: one tool."""

import sys
from collections.abc import Mapping

import click

from storewright.cli.options import CommandContext, client_command, print_json
from storewright.cli.progress import progress_bar
from storewright.errors import ApiError


@click.command()
@click.argument("tool")
@click.argument("arguments", metavar="[JSON]", default="{}")
@client_command
async def call(ctx: CommandContext, tool: str, arguments: str) -> None:
    """Call a tool and print its result. Exits 1 if that is not ok. "-" reads JSON from standard input."""
    from storewright.api.progress import JOB_OF_TOOL, watching

    text = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape") if arguments == "-" else arguments
    result: Mapping[str, object]
    try:
        with progress_bar(tool) as progress:
            async with watching(ctx.store, JOB_OF_TOOL.get(tool), progress):
                result = await ctx.connection.tool(
                    tool, {"storeId": ctx.store.store_id, "env": ctx.store.env, "args": text, "via": "cli"}
                )
    except ApiError as refusal:
        result = {"ok": False, **refusal.body()}
    print_json(result)
    if not result["ok"]:
        raise click.exceptions.Exit(1)
