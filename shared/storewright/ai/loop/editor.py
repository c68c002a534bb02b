"""Has the person's editor run a call."""

from storewright.ai.loop.gate import gate_for
from storewright.ai.loop.setup import EditorAnswer, LoopSetup
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.content.documents.readings import joined
from storewright.ids import new_id


async def ask_editor(setup: LoopSetup, state: ChatState, call: OpenCall) -> EditorAnswer | None:
    """Returns the editor's answer, or None if the editor is silent. Asked again, it gets the same request."""
    if state.tool_request is None:
        store = setup.context.store
        state.tool_request = {
            "requestId": new_id("req"),
            "callId": call.id,
            "toolName": call.name,
            "input": call.args,
            "storeId": store.store_id,
            "env": store.env,
            "changeId": state.change_id,
            "idempotencyKey": call.id,
        }
        await setup.host.save()
    tool = setup.tools[call.name]
    if tool.writes:
        gate = gate_for(setup.approval, tool, state)
        await setup.host.hand_to_editor(
            call.id,
            {
                "read": state.read,
                "earlierChanges": state.earlier_changes,
                "gate": gate.model_dump(by_alias=True) if gate else None,
                "title": state.change_title,
            },
        )
    setup.emit({"type": "toolRequest", **state.tool_request})
    answer = await setup.signal.race(setup.host.ask_editor(state.tool_request))
    if answer is None:
        return None
    state.editor = answer.get("editor", state.editor)
    state.read_in_step = joined(state.read_in_step, answer.get("shows", {}))
    return answer
