"""The confirm gate: which calls wait for the person, and what their card shows.

What a call would write is judged by the commit. This adds what only the chat knows.
"""

from typing import Any

from storewright.ai.loop.history import answered_calls
from storewright.ai.loop.state import ChatState
from storewright.ai.tools.in_words import NEVER_LIVE
from storewright.ai.tools.kit.tool import Tool, ToolContext
from storewright.api.contracts.turns import Approval
from storewright.api.gate import Gate, Reason
from storewright.api.shapes import Shape
from storewright.jsontext import Json, encode

ATTACHMENT = "an attachment"
_LEAF_CHARACTERS = 80
_VALUE_CHARACTERS = 300
_REASONS_SHOWN = 60


def is_approved(approval: Approval, tool: Tool[Any]) -> bool:
    """Whether the person has allowed every call of this tool."""
    return tool.name in approval.allowed or tool.granted_with in approval.allowed


def gate_for(approval: Approval, tool: Tool[Any] | None, state: ChatState) -> Gate | None:
    """The gate for the commits of the first open call."""
    is_allowed = tool is not None and is_approved(approval, tool)
    has_read_outside = _has_read_outside(state)
    if is_allowed and not has_read_outside:
        return None
    return Gate(confirmed=state.confirmed, after_outside_text=has_read_outside, only_brief=is_allowed)


def reasons_to_ask(
    approval: Approval, state: ChatState, tool: Tool[Any], ctx: ToolContext, args: Shape, staged: list[Reason]
) -> list[str]:
    """Why this write needs a card; empty if it may run."""
    reasons = texts_of(staged)
    if tool.outside_reasons:
        reasons = tool.outside_reasons(ctx, args) + reasons
    if not reasons and tool.effect == "destructive" and not tool.may_only_read:
        reasons = ["It deletes something."]
    if _is_live_after_outside_text(state, tool, ctx):
        reasons.append("It changes the live site, and this chat has read text from outside.")
    if not reasons and approval.mode == "ask" and not state.first_write_seen:
        reasons = ["It is this chat's first change."]
    return reasons


def texts_of(staged: list[Reason]) -> list[str]:
    texts = list(dict.fromkeys(reason.text for reason in staged))
    if len(texts) <= _REASONS_SHOWN:
        return texts
    return [*texts[:_REASONS_SHOWN], f"There are {len(texts) - _REASONS_SHOWN} more, in the paths listed."]


def paths_on_card(named: list[str], staged: list[Reason]) -> list[str]:
    """A card shows the paths that the call names. The reasons' stand in, if each has one."""
    paths = list(dict.fromkeys(reason.path for reason in staged))
    if len(staged) > _REASONS_SHOWN:
        return [path for path in dict.fromkeys([*named, *paths]) if path]
    if named:
        return named
    return paths if all(paths) else []


def note_outside_text(state: ChatState, source: str) -> None:
    """Marks the whole chat as having read strangers' text, which stays in the history or in its summary."""
    if source not in state.outside_sources:
        state.outside_sources = [*state.outside_sources, source]


def _has_read_outside(state: ChatState) -> bool:
    # The history is searched too, for a chat that was saved with no list of sources.
    results = (answered.result for answered in answered_calls(state.contents))
    return bool(state.outside_sources) or any(result.get("untrusted") for result in results)


def _is_live_after_outside_text(state: ChatState, tool: Tool[Any], ctx: ToolContext) -> bool:
    if ctx.store.env == "prod" and tool.name not in NEVER_LIVE:
        return _has_read_outside(state)
    reaches_live = tool.starts_live_stock and ctx.caller.can("publish")
    return reaches_live and any(source != tool.name for source in state.outside_sources)


def confirm_summary(args: Json) -> dict[str, str]:
    """Each argument as short text: a string as itself, anything else as JSON."""
    summary = {}
    for name, value in args.items():
        text = value if isinstance(value, str) else encode(_short(value)).decode()
        summary[name] = _clamp(text, _VALUE_CHARACTERS)
    return summary


def _short(value: object) -> object:
    if isinstance(value, dict):
        return {key: _short(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_short(item) for item in value]
    return _clamp(value, _LEAF_CHARACTERS) if isinstance(value, str) else value


def _clamp(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
