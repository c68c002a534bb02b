"""The Site and Content agents. Their `ctx` is the editor's snapshot."""

from contextlib import suppress
from dataclasses import replace

from storewright.ai.agents.agent import Agent, Screen
from storewright.ai.tools.brief import remember
from storewright.ai.tools.guidance import read_rule
from storewright.ai.tools.kit.tool import ToolContext
from storewright.ai.tools.looks import look_at_page
from storewright.ai.tools.registry import all_tools, in_toolset
from storewright.ai.tools.scopes.content_reads import show_entry
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import root_of
from storewright.ai.tools.scopes.entries import find_entry
from storewright.ai.tools.scopes.snapshots import ContentSnapshot, OpenEntry, SiteSnapshot, as_editor
from storewright.ai.tools.templates.web import render_page
from storewright.errors import ApiError
from storewright.jsontext import encode

_FIELD_CHARACTERS = 200
_FIELDS_SHOWN = 40
_ALSO_FOR_SITE = (read_rule, render_page, look_at_page, remember)


async def _site_screen(context: ToolContext, snapshot: SiteSnapshot) -> Screen:
    current = snapshot.current
    told = {"document": current.model_dump(), "rootNodeId": root_of(current.type, current.id)}
    own = {"selected_node_id", "active_breakpoint_id", "locale"}
    return Screen(
        told | snapshot.model_dump(by_alias=True, include=own, exclude_none=True), as_editor(snapshot)
    )


async def _content_screen(context: ToolContext, snapshot: ContentSnapshot) -> Screen:
    told = snapshot.model_dump(by_alias=True, exclude={"collections"}, exclude_none=True)
    if entry := snapshot.active_document:
        fields = list(entry.fields.items())[:_FIELDS_SHOWN]
        told["activeDocument"]["fields"] = {key: _shortened(value) for key, value in fields}
        await _note_open_entry(context, snapshot, entry)
    return Screen(told, as_editor(snapshot))


def _shortened(value: object) -> str:
    text = value if isinstance(value, str) else encode(value).decode()
    return text[:_FIELD_CHARACTERS]


async def _note_open_entry(context: ToolContext, snapshot: ContentSnapshot, opened: OpenEntry) -> None:
    """The model is told of the open entry with the message, which is a reading like any other."""
    buffer = DocumentBuffer(replace(context, editor=as_editor(snapshot)))
    # An editor may have an entry open that is not saved yet.
    with suppress(ApiError):
        entry = await find_entry(buffer, f"{opened.table_id}/{opened.id.rpartition('/')[2]}")
        await show_entry(buffer, entry)


SCOPE_AGENTS = (
    Agent(
        "site",
        {tool.name: tool for tool in (*in_toolset("site", all_tools()), *_ALSO_FOR_SITE)},
        max_steps=32,
        effort="medium",
        context=SiteSnapshot,
        look=_site_screen,
        is_scope=True,
    ),
    Agent(
        "content",
        {tool.name: tool for tool in (*in_toolset("content", all_tools()), read_rule, remember)},
        max_steps=32,
        effort="low",
        context=ContentSnapshot,
        look=_content_screen,
        is_scope=True,
    ),
)
