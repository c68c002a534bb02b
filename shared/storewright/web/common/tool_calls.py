"""One tool, called by a program: behind `POST /admin/tools/{name}` and `storewright call`."""

from dataclasses import replace
from typing import cast

from storewright.ai.tools.kit.dispatch import dispatch, find_tool
from storewright.ai.tools.registry import tools_on
from storewright.ai.tools.scopes.snapshots import as_editor, snapshot_for
from storewright.ai.turns.editor_calls import with_turns_part
from storewright.api.contracts.admin import ToolCallBody, ToolCallResult
from storewright.api.seam import WriteTicket
from storewright.web.common.tool_access import Access


async def call_tool(access: Access, name: str, body: ToolCallBody) -> ToolCallResult:
    """Raises if the caller may not call the tool; any other failure is its result."""
    ticket = WriteTicket(body.change_id, body.via, body.idempotency_key, title=body.change_title)
    is_for_turn = body.via == "agent"
    if is_for_turn:
        ticket = await with_turns_part(access.backend.documents, access.caller.subject, ticket)
    context = access.context(body.store_id, body.env, ticket)
    tool = find_tool(tools_on("api"), name)
    tool.authorise(context)
    if body.snapshot:
        context = replace(context, editor=as_editor(snapshot_for(tool.toolset).parse(body.snapshot)))
    result = dict(await dispatch(tools_on("api"), context, name, body.args))
    if is_for_turn and context.store.shown.readings:
        result["shows"] = context.store.shown.readings
    return cast(ToolCallResult, result)
