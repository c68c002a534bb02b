"""One tool, called by a program: behind `POST /admin/tools/{name}` and `storewright call`."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from storewright.ai.tools.kit.dispatch import dispatch, find_tool
from storewright.ai.tools.registry import tools_on
from storewright.ai.tools.scopes.snapshots import as_editor, snapshot_for
from storewright.ai.turns.editor_calls import ticket_fields
from storewright.api.contracts.route import ChangeId, StoreBody
from storewright.api.gate import Gate
from storewright.api.seam import WriteTicket
from storewright.jsontext import Json
from storewright.web.common.tool_access import Access


class ToolRequest(StoreBody):
    args: Any = None
    change_id: ChangeId | None = None
    idempotency_key: str | None = Field(default=None, min_length=1, max_length=200)
    via: str = Field(default="api", pattern="^(api|cli|console|agent)$")
    # For a Site or Content tool: what the editor has on its screen.
    snapshot: Json | None = None


async def call_tool(access: Access, name: str, body: Any) -> Json:
    """Raises if the caller may not call the tool; any other failure is its result."""
    request = ToolRequest.parse(body)
    ticket = WriteTicket(request.change_id, request.via, request.idempotency_key)
    is_for_turn = request.via == "agent"
    if is_for_turn and ticket.key:
        fields = await ticket_fields(access.backend.documents, access.caller.subject, ticket.key)
        gate = fields.pop("gate", None)
        ticket = replace(ticket, **fields, gate=gate and Gate.parse(gate))
    context = access.context(request.store_id, request.env, ticket)
    (tool := find_tool(tools_on("api"), name)).authorise(context)
    if request.snapshot:
        context = replace(context, editor=as_editor(snapshot_for(tool.toolset).parse(request.snapshot)))
    result = await dispatch(tools_on("api"), context, name, request.args)
    shows = context.store.shown.readings
    return result | {"shows": shows} if is_for_turn and shows else result
