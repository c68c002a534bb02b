"""`storewright mcp`: the MCP server over stdio."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import click

from storewright.cli.environment import given_token, server_url
from storewright.cli.options import data_option, run
from storewright.frozen import frozen
from storewright.logs import log_to

if TYPE_CHECKING:
    from storewright.ai.tools.kit.tool import ToolContext
    from storewright.content.documents.paths import Env
    from storewright.web.mcp.toolbox import ConnectionTools, LocalTools


@frozen
class _Options:
    store: str | None
    env: "Env"
    toolsets: str | None
    upload_root: Path | None
    data: Path

    def local_tools(self, context: "ToolContext") -> "LocalTools":
        from storewright.ai.tools.toolsets import chosen
        from storewright.web.mcp.toolbox import LocalTools

        facilities = replace(context.facilities, upload_root=self.upload_root)
        return LocalTools(replace(context, facilities=facilities), "stdio", chosen(self.toolsets))


@click.command()
@click.option("--store", envvar="STOREWRIGHT_STORE", help="The store's id. Default: the token's, or sample.")
@click.option("--env", type=click.Choice(["demo", "prod"]), default="demo", show_default=True)
@click.option(
    "--toolsets", metavar="A,B", help='The groups of tools to offer; "default" and "all" count too.'
)
@click.option(
    "--upload-root",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The only folder that files may be uploaded from. Default: the working directory.",
)
@data_option
def mcp(store: str | None, env: "Env", toolsets: str | None, upload_root: Path | None, data: Path) -> None:
    """Serve the tools to an MCP client over standard input and output."""
    options = _Options(store, env, toolsets, upload_root or _working_folder(), data)
    log_to(sys.stderr)
    url = server_url()
    token = given_token()
    with suppress(KeyboardInterrupt):
        run(_serve_remote(options, url, token) if url else _serve_local(options, token))


def _working_folder() -> Path | None:
    """Desktop apps start their servers in / or the home folder, which nobody means to open to a model."""
    folder = Path.cwd().resolve()
    return None if Path.home().resolve().is_relative_to(folder) else folder


async def _serve_local(options: _Options, token: str | None) -> None:
    from storewright.api.seam import WriteTicket
    from storewright.cli.local import open_local
    from storewright.web.admin.tick import ticker_of
    from storewright.web.common.tool_access import Access

    backend = await open_local(options.data)
    # A client starts this with settings of its own, so mail is left to `dev`, whose site noted it.
    async with aclosing(backend), ticker_of(backend, leaves=["mail"]).ticking():

        async def current_tools() -> "ConnectionTools":
            access = await Access.of(backend, token or backend.core.operator_token)
            store_id = options.store or access.caller.store_id or backend.hosts.default_store
            context = access.context(store_id, options.env, WriteTicket(via="mcp"))
            await context.store.root()
            return options.local_tools(context)

        await _serve(current_tools)


async def _serve_remote(options: _Options, url: str, token: str | None) -> None:
    from storewright.ai.tools.kit.tool import ToolContext
    from storewright.api.contracts.admin import READ_CONFIG
    from storewright.api.contracts.mcp import EXCHANGE
    from storewright.api.seam import StoreClient, WriteTicket, caller_behind
    from storewright.cli.connection import Remote
    from storewright.web.mcp.toolbox import RemoteTools

    async with aclosing(Remote(url, token)) as remote:
        store_id = options.store or await remote.default_store()
        store = StoreClient(remote.api, store_id, options.env, WriteTicket(via="mcp"))
        await store.root()
        config = await remote.api.perform(READ_CONFIG)
        base = config["urls"]["mcp"] or url
        query = urlencode({"env": options.env, "toolsets": options.toolsets or ""})
        endpoint = f"{base.rstrip('/')}{EXCHANGE.url(storeId=store_id)}?{query}"
        # Only for the tools that run here; the deployment checks the token again at each of their steps.
        caller = await caller_behind(remote.api)
        local = options.local_tools(ToolContext(store, caller))

        async def current_tools() -> "ConnectionTools":
            return RemoteTools(remote.api, endpoint, local)

        await _serve(current_tools)


async def _serve(current_tools: Callable[[], Awaitable["ConnectionTools"]]) -> None:
    from storewright.web.mcp.transports import serve_stdio

    # A wrong token, store or toolset stops the command with a message, rather than failing every call.
    tools = await current_tools()
    await tools.listing()
    await serve_stdio(current_tools)
