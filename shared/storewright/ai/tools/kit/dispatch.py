"""The one way to run a tool: authorise, validate, run, cap the result."""

import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from storewright.ai.providers.types import InlineData
from storewright.ai.tools.kit.tool import Tool, ToolContext
from storewright.api.shapes import Shape
from storewright.content.comparison.titles import as_title
from storewright.content.documents.limits import MAX_RESULT_BYTES
from storewright.content.documents.readings import ABSENT
from storewright.errors import ApiError, ErrorCode
from storewright.ids import digest, new_id
from storewright.jsontext import Json, size_of
from storewright.logs import log_event

Toolbox = Mapping[str, Tool[Any]]

# The key of a result's picture: its mimeType, its data in base64, its width and its height.
PICTURE = "picture"
_MESSAGE_CHARACTERS = 2000
_log = logging.getLogger(__name__)


def find_tool(toolbox: Toolbox, name: str) -> Tool[Any]:
    if name not in toolbox:
        close = get_close_matches(name[:60], toolbox, n=3)
        hint = f"Did you mean {' or '.join(close)}?" if close else f"The tools are: {', '.join(toolbox)}."
        raise ApiError("not_found", f'There is no tool "{name[:60]}". {hint}')
    return toolbox[name]


def changes_anything(tool: Tool[Any], args: Shape) -> bool:
    """Whether the call writes. A tool whose arguments have `dry_run` promises that it then does not."""
    return tool.writes and not getattr(args, "dry_run", False)


def admit(tool: Tool[Any], ctx: ToolContext, raw: object) -> Shape:
    """Returns the call's arguments, or raises if it may not run."""
    return _admit_titled(tool, ctx, raw)[0]


def _admit_titled(tool: Tool[Any], ctx: ToolContext, raw: object) -> tuple[Shape, str | None]:
    tool.authorise(ctx)
    # A turn's title is the person's message.
    args, title = tool.parse_titled(raw, takes_title=tool.writes and not ctx.turn)
    if ctx.read_only and changes_anything(tool, args) and not tool.may_only_read:
        raise ApiError("forbidden", "This turn is read-only. Say what you would change, and change nothing.")
    return args, as_title(title or "")


async def dispatch(toolbox: Toolbox, ctx: ToolContext, name: str, raw: object) -> Json:
    """Runs the tool and logs the call. A failure is a result too; only cancellation raises."""
    started = time.monotonic()
    result = await result_of(toolbox, ctx, name, raw)
    log_event(
        "tool",
        # A name that is no tool's is the caller's own text.
        tool=name if name in toolbox else None,
        storeId=ctx.store.store_id,
        env=ctx.store.env,
        via=ctx.store.ticket.via,
        callId=ctx.store.ticket.key if ctx.turn else None,
        changeId=result.get("changeId"),
        ok=result["ok"],
        error=result.get("error"),
        ms=round((time.monotonic() - started) * 1000),
    )
    return result


async def result_of(toolbox: Toolbox, ctx: ToolContext, name: str, raw: object) -> Json:
    """Runs the tool as `dispatch` does, with no line in the log."""
    try:
        tool = find_tool(toolbox, name)
        args, title = _admit_titled(tool, ctx, raw)
        if tool.writes:
            ticket = ctx.store.ticket
            fingerprint = ticket.key and digest(name, args.model_dump())
            store = ctx.store.with_ticket(
                change_id=ticket.change_id or new_id("chg"),
                fingerprint=fingerprint,
                title=title or ticket.title,
            )
            ctx = replace(ctx, store=store)
        return capped({"ok": True, **await tool.run(ctx, args)})
    except ApiError as error:
        if "missing" in error.details and not toolbox[name].writes:
            ctx.store.shown.whole(error.details["missing"], ABSENT)
        return failure(error.code, error.message)
    except Exception:
        _log.exception("The tool %s failed", name[:60])
        return failure("internal", "The tool failed unexpectedly. Check what stands before trying again.")


def failure(code: ErrorCode, message: str) -> Json:
    return {"ok": False, "error": code, "message": message[:_MESSAGE_CHARACTERS]}


def picture_apart(result: Json) -> tuple[Json, InlineData | None]:
    """The result as a model reads it, and the picture that it is shown beside that."""
    picture = result.get(PICTURE)
    if not isinstance(picture, dict) or "data" not in picture:
        return result, None
    size = {key: value for key, value in picture.items() if key not in ("mimeType", "data")}
    return result | {PICTURE: size}, {"mimeType": picture.get("mimeType", ""), "data": picture["data"]}


def capped(result: Json) -> Json:
    """Drops a result's largest keys until it fits. Tools page their own results, so this is a last resort."""
    if isinstance(result.get(PICTURE), dict):
        rest = {key: value for key, value in result.items() if key != PICTURE}
        return capped(rest) | {PICTURE: result[PICTURE]}
    omitted: list[str] = []
    while size_of(result) > MAX_RESULT_BYTES:
        omitted.append(max(result, key=lambda key: size_of(result[key])))
        result = {key: value for key, value in result.items() if key != omitted[-1]}
        result |= {"omitted": omitted, "note": "The result was over 60 KB. Ask for less at a time."}
    return result
