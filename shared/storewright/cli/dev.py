"""`storewright dev`: every function in one process, on SQLite and a folder."""

import asyncio
import signal
import socket
from contextlib import aclosing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from storewright.cli.options import PROGRAM, data_option, run
from storewright.errors import ApiError

if TYPE_CHECKING:
    from storewright.web.backend import Backend

_PORT = click.IntRange(0, 65535)


@click.command()
@data_option
@click.option("--port", type=_PORT, default=8080, show_default=True, help="For the API; 0 picks a free one.")
@click.option("--site-port", type=_PORT, default=8081, show_default=True, help="For the site.")
def dev(data: Path, port: int, site_port: int) -> None:
    """Run everything on this machine. Needs no key or account."""
    with suppress(KeyboardInterrupt):
        run(_serve(data, port, site_port))


async def _serve(data: Path, port: int, site_port: int) -> None:
    from storewright.cli.local import open_local
    from storewright.web.admin.tick import ticker_of
    from storewright.web.together import Together

    with _listen(port, "--port") as api_socket, _listen(site_port, "--site-port") as site_socket:
        api_url = _url_of(api_socket)
        site_url = _url_of(site_socket)
        urls = {f"STOREWRIGHT_{name}_URL": api_url for name in ("ADMIN", "AGENT", "MCP", "UPLOADS")}
        async with aclosing(await open_local(data, **urls, STOREWRIGHT_SITE_URL=site_url)) as backend:
            stopping = asyncio.Event()
            loop = asyncio.get_running_loop()
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
            async with Together(backend, api_socket, site_socket), ticker_of(backend).ticking():
                click.echo(await _welcome(backend, api_url))
                await stopping.wait()


def _url_of(listening: socket.socket) -> str:
    return f"http://localhost:{listening.getsockname()[1]}"


def _listen(port: int, option: str) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise ApiError(
            "unavailable", f"Port {port} is not free ({error.strerror}). Choose another with {option}."
        ) from None


async def _welcome(backend: "Backend", api_url: str) -> str:
    from storewright.api.contracts.previews import MAKE_PAGE_LINK
    from storewright.api.seam import StoreClient
    from storewright.core.sign_in.credentials import operator_link

    core = backend.core
    store = StoreClient(core.api(core.operator_token), backend.hosts.default_store)
    preview = await store.call(MAKE_PAGE_LINK)
    token_file = backend.settings.data / "owner-token"
    is_kept = token_file.exists() and token_file.read_text().strip() == core.operator_token
    try:
        await backend.providers.look_up()
        model = backend.providers.driver().model
    except ApiError as no_key:
        model = no_key.message
    lines = {
        "Console": operator_link(core, api_url),
        "Site": backend.hosts.site_url,
        "Working copy": preview["url"],
        "API": api_url,
        "MCP": f"claude mcp add --transport http storewright {api_url}/mcp",
        "Owner token": f"in {token_file if is_kept else 'STOREWRIGHT_OWNER_TOKEN'}",
        "Model": model,
    }
    table = "\n".join(f"  {name:<13} {value}" for name, value in lines.items())
    example = f'{PROGRAM} chat --write "Add a team section with three people and a page for each"'
    return f"Storewright is running. Ctrl-C stops it.\n\n{table}\n\nIn another terminal, try:\n  {example}\n"
