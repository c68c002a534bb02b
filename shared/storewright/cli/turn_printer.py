"""Shows a turn's events in a terminal."""

import click

from storewright.cli.options import printable
from storewright.jsontext import Json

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

    def show(self, event: Json) -> None:
        match event["type"]:
            case "text" | "reasoning" as kind:
                if self._streaming != kind:
                    self._end_line()
                self._streaming = kind
                click.secho(printable(event["text"]), nl=False, dim=kind == "reasoning" or None)
            case "session" if "warning" in event:
                self.line(event["warning"], fg="yellow")
            case "reset":
                self.line("(the text above was cut short, and is dropped)", dim=True)
            case "tool" if event["status"] != "start":
                is_ok = event["status"] == "ok"
                label = f"  {'ok    ' if is_ok else 'failed'} {event['name']}  {event['summary']}"
                self.line(label.rstrip(), fg="green" if is_ok else "red")
            case "interactive":
                self.line(
                    f"{event['name']} is waiting for you. {' '.join(event.get('reasons', []))}", bold=True
                )
                for name, value in event["args"].items():
                    if event["kind"] == "confirm" or name != "html":
                        self.line(f"  {name}: {value}")
            case "design" if "url" in event:
                self.line(f"See the design: {event['url']}", bold=True)
            case "truncated":
                self.line(
                    f"The turn is not finished: {_TRUNCATED.get(event['reason'], event['reason'])}.",
                    fg="yellow",
                )
                if "message" in event:
                    self.line(event["message"], fg="yellow")
            case "done" | "error" if "usage" in event:
                self._usage(event["usage"])

    def line(
        self, text: str, *, fg: str | None = None, dim: bool | None = None, bold: bool | None = None
    ) -> None:
        self._end_line()
        click.secho(printable(text), fg=fg, dim=dim, bold=bold)

    def _end_line(self) -> None:
        if self._streaming:
            click.echo()
        self._streaming = None

    def _usage(self, usage: Json) -> None:
        if not usage["steps"]:
            return
        self.line("")
        self.line(f"  {'step':<8}{'input':>9}{'cached':>9}{'output':>9}{'cost':>11}", dim=True)
        for number, step in [*enumerate(usage["steps"], 1), ("total", usage)]:
            cost = "unpriced" if step.get("unpriced") else f"${step['costUsd']:.4f}"
            tokens = "".join(f"{step[key]:>9,}" for key in ("input", "cached", "output"))
            self.line(
                f"  {step.get('purpose', number):<8}{tokens}{cost:>11}  {step.get('model', '')}".rstrip(),
                dim=True,
            )
