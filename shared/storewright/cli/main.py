"""The command's root."""

import click

from storewright import __version__
from storewright.cli.call import call
from storewright.cli.chat import chat
from storewright.cli.dev import dev
from storewright.cli.doctor import doctor
from storewright.cli.exports import export
from storewright.cli.going_back import editions, restore, roll_back
from storewright.cli.history import history, undo
from storewright.cli.imports import import_file
from storewright.cli.mcp import mcp
from storewright.cli.publishing import publish, review
from storewright.cli.purge import purge
from storewright.cli.releases import link, release
from storewright.cli.services import service
from storewright.cli.stores import store
from storewright.cli.tokens import token
from storewright.cli.upload import upload
from storewright.cli.wallet import wallet


@click.group(
    commands=[
        dev,
        chat,
        call,
        mcp,
        upload,
        import_file,
        export,
        review,
        publish,
        history,
        undo,
        restore,
        editions,
        roll_back,
        release,
        link,
        purge,
        token,
        store,
        service,
        wallet,
        doctor,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def main() -> None:
    """Storewright: AI agents that build and run a website or shop.

    Client commands use STOREWRIGHT_URL and STOREWRIGHT_TOKEN if they are set, else the local data folder.
    """
