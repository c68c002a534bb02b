"""Totals over orders and forms' entries, which no tool can read one by one."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape
from storewright.content.documents.paths import Env

if TYPE_CHECKING:
    from storewright.api.contracts.reports import Report


class ReadReport(Shape):
    report: Literal["sales", "forms"]
    start: str | None = Field(
        default=None, alias="from", max_length=40, description='2026-05-31, 2026-05, "today" or "month".'
    )
    to: str | None = Field(default=None, max_length=40, description="Included.")
    by: Literal["product", "variant", "day", "code", "form", "choice"] | None = None
    env: Env = "prod"
    cursor: str | None = None


@tool("readReport", "read", "reports.read", subject=("report",))
async def read_report(ctx: ToolContext, args: ReadReport) -> "Report":
    """Totals of the live site's orders (best sellers first) or form entries. Nothing personal."""
    from storewright.api.contracts.reports import READ_REPORT

    return await replace(ctx.store, env=args.env).call(
        READ_REPORT, report=args.report, start=args.start, end=args.to, by=args.by, cursor=args.cursor
    )
