"""Shows a turn's events in a terminal."""

from typing import TYPE_CHECKING

import click

from storewright.cli.options import printable
from storewright.cli.publishing import review_command

if TYPE_CHECKING:
    from storewright.api.contracts.events import Card, TokenCounts, TurnEvent, TurnUsage

_TRUNCATED = {
    "step_cap": "it used all of its steps",
    "deadline": "it ran out of time",
    "stream_cap": "its stream grew too long",
    "spend_cap": "it reached a spending cap",
    "shutdown": "its server was shutting down",
}


class TurnPrinter:
    def __init__(self) -> None:
        # The kind of delta that the current line holds, if one is open.
        self._streaming: str | None = None

    def show(self, event: "TurnEvent") -> None:
        if event["type"] == "text" or event["type"] == "reasoning":
            if self._streaming != event["type"]:
                self._end_line()
            self._streaming = event["type"]
            click.secho(printable(event["text"]), nl=False, dim=event["type"] == "reasoning" or None)
        elif event["type"] == "session" and "warning" in event:
            self.line(event["warning"], fg="yellow")
        elif event["type"] == "reset":
            self.line("(the text above was cut short, and is dropped)", dim=True)
        elif event["type"] == "tool" and event["status"] != "start":
            is_ok = event["status"] == "ok"
            label = f"  {'ok    ' if is_ok else 'failed'} {event['name']}  {event['summary']}"
            self.line(label.rstrip(), fg="green" if is_ok else "red")
        elif event["type"] == "interactive":
            self._card(event)
        elif event["type"] == "design" and "url" in event:
            self.line(f"See the design: {event['url']}", bold=True)
        elif event["type"] == "truncated":
            reason = event["reason"] or ""
            self.line(f"The turn is not finished: {_TRUNCATED.get(reason, reason)}.", fg="yellow")
            if "message" in event:
                self.line(event["message"], fg="yellow")
        elif (event["type"] == "done" or event["type"] == "error") and "usage" in event:
            self._usage(event["usage"])

    def line(
        self, text: str, *, fg: str | None = None, dim: bool | None = None, bold: bool | None = None
    ) -> None:
        self._end_line()
        click.secho(printable(text), fg=fg, dim=dim, bold=bold)

    def _card(self, card: "Card") -> None:
        self.line(f"{card['name']} is waiting for you. {' '.join(card.get('reasons', []))}", bold=True)
        if "title" in card:
            self.line(card["title"], bold=True)
        if review := card.get("review"):
            if len(review["headlines"]) > 1:
                self.line("\n".join(f"  {headline}" for headline in review["headlines"]))
            self.line(f"  To read all of it: {review_command(review['of'])}", dim=True)
            return
        for name, value in card["args"].items():
            if card["kind"] == "confirm" or name != "html":
                self.line(f"  {name}: {value}")

    def _end_line(self) -> None:
        if self._streaming:
            click.echo()
        self._streaming = None

    def _usage(self, usage: "TurnUsage") -> None:
        if not usage["steps"]:
            return
        self.line("")
        self.line(f"  {'step':<8}{'input':>9}{'cached':>9}{'output':>9}{'cost':>11}", dim=True)
        for number, step in enumerate(usage["steps"], 1):
            self._usage_row(step.get("purpose", str(number)), step, step["model"])
        self._usage_row("total", usage, "")

    def _usage_row(self, label: str, counts: "TokenCounts", model: str) -> None:
        cost = "unpriced" if counts.get("unpriced") else f"${counts['costUsd']:.4f}"
        tokens = f"{counts['input']:>9,}{counts['cached']:>9,}{counts['output']:>9,}"
        self.line(f"  {label:<8}{tokens}{cost:>11}  {model}".rstrip(), dim=True)
