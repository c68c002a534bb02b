"""`storewright chat`: one turn of an agent."""

import asyncio
import shlex
import signal
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from storewright.cli.options import PROGRAM, CommandContext, client_command
from storewright.cli.turn_printer import TurnPrinter
from storewright.errors import ApiError
from storewright.jsontext import Json

if TYPE_CHECKING:
    from storewright.api.contracts.events import Card, LastEvent

_OPEN_KEYS = {"schema": "schemaId", "template": "templateId", "element": "elementId"}


@dataclass
class _Streamed:
    """What a turn's stream has told of it."""

    session_id: str = ""
    card: "Card | None" = None
    # None if the stream was cut off.
    ending: "LastEvent | None" = None


@click.command()
@click.argument("message", required=False)
@click.option(
    "--mode",
    default="code",
    show_default=True,
    help="code, web, design, schema, template, element, site or content.",
)
@click.option("--model", help="A model's id or alias. Default: that of the provider whose key is set.")
@click.option("--write", is_flag=True, help="Let the agent change the store.")
@click.option(
    "--allow", multiple=True, metavar="TOOL", help="Run this tool without asking, such as publishSite."
)
@click.option(
    "--open",
    "item",
    metavar="ID",
    help="What is open: a document's path, or a schema's, template's or element's id.",
)
@click.option(
    "--fail-read", is_flag=True, help="Make the web builder's reads of templates fail, to try its guard."
)
@click.option("--session", help="Go on with this chat. With no message, continue its last turn.")
@client_command
async def chat(
    ctx: CommandContext,
    message: str | None,
    mode: str,
    model: str | None,
    write: bool,
    allow: tuple[str, ...],
    item: str | None,
    fail_read: bool,
    session: str | None,
) -> None:
    """Ask an agent for something. Shows each tool call, then each step's usage and cost."""
    if not (message or "").strip() and not session:
        raise click.UsageError("Give a MESSAGE, or --session to continue a turn.")
    if fail_read and mode == "code":
        mode = "web"
    if mode == "web" and not item:
        default_locale = (await ctx.store.root())["locales"][0]
        item = f"{default_locale}/pages/home"
    opened: dict[str, str | bool] = {}
    if item:
        opened[_OPEN_KEYS.get(mode, "path")] = item
    if fail_read:
        opened["failRead"] = True
    request: Json = {
        "storeId": ctx.store.store_id,
        "mode": mode,
        "model": model,
        "readOnly": not write,
        "approval": {"mode": "auto", "allowed": list(allow)},
        "ctx": opened,
    }
    printer = TurnPrinter()
    seen = await _stream(ctx, request | {"message": message, "sessionId": session}, printer)
    while (card := seen.card) and sys.stdin.isatty():
        answer = {"callId": card["callId"], "value": _asked(card)}
        seen = await _stream(ctx, request | {"sessionId": seen.session_id, "answer": answer}, printer)
    _close(ctx, seen, write, printer)


def _asked(card: "Card") -> str:
    if card["kind"] == "picker" and card["name"] != "confirmDesign":
        return str(click.prompt("Your answer"))
    return "allow" if click.confirm("Allow it?") else "deny"


async def _stream(ctx: CommandContext, request: Json, printer: TurnPrinter) -> _Streamed:
    """Prints a turn. Ctrl-C asks the turn to stop, and a second one gives up."""
    seen = _Streamed()
    loop = asyncio.get_running_loop()
    default = signal.getsignal(signal.SIGINT)

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, default)
        asyncio.run_coroutine_threadsafe(ctx.connection.stop(ctx.store.env, seen.session_id), loop)

    try:
        async for event in ctx.connection.turn(ctx.store.env, request):
            if event["type"] == "session":
                seen.session_id = event["sessionId"]
                signal.signal(signal.SIGINT, stop)
            elif event["type"] == "interactive":
                seen.card = event
            elif event["type"] == "done" or event["type"] == "error":
                seen.ending = event
            printer.show(event)
    finally:
        signal.signal(signal.SIGINT, default)
    return seen


def _store_options() -> str:
    """The options that were typed to name the store, for the commands that are suggested."""
    given = click.get_current_context()
    return "".join(
        f" --{name} {shlex.quote(str(given.params[name]))}"
        for name in ("store", "env", "data")
        if given.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
    )


def _command_to_go_on(session_id: str) -> str:
    typed = click.get_current_context().params
    command = f"{PROGRAM} chat{_store_options()}"
    if typed["mode"] != "code":
        command += f" --mode {typed['mode']}"
    if typed["item"]:
        command += f" --open {shlex.quote(typed['item'])}"
    if typed["write"]:
        command += " --write"
    return f"{command} --session {session_id}"


def _close(ctx: CommandContext, seen: _Streamed, write: bool, printer: TurnPrinter) -> None:
    ending = seen.ending
    is_done = ending is not None and ending["type"] == "done" and ending["status"] == "done"
    where = _store_options()
    again = _command_to_go_on(seen.session_id)
    printer.line("")
    if ending and (change_id := ending.get("changeId")):
        if ctx.store.env == "demo":
            printer.line(f"Publish:  {PROGRAM} call{where} publishSite")
        printer.line(f"""Undo:     {PROGRAM} call{where} undoChange '{{"changeId": "{change_id}"}}'""")
    elif not write:
        printer.line("Writes were blocked; --write allows them.")
    if (card := seen.card) and card["kind"] == "confirm":
        printer.line(f"Allow it: {again} --allow {card['name']}")
    elif card or is_done:
        printer.line(f'Reply:    {again} "…"')
    else:
        printer.line(f"Continue: {again}")
    if ending and ending["type"] == "error":
        raise ApiError(ending["error"], ending["message"])
    if not is_done:
        raise click.exceptions.Exit(1)
