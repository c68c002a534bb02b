"""The loop: a model step, its tools, and again, until the model has no more calls."""

from contextlib import suppress
from typing import Literal, cast

from storewright.ai.loop.abort import AbortError
from storewright.ai.loop.calls import answer_open_calls
from storewright.ai.loop.gate import confirm_summary
from storewright.ai.loop.history import calls_in, open_step, without_superseded_reads, without_thoughts
from storewright.ai.loop.pictures import without_old_pictures, without_pictures
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.providers.types import Content, ModelRequest, Step
from storewright.ai.tools.finding import call_meant
from storewright.errors import ApiError, ErrorCode
from storewright.frozen import frozen
from storewright.jsontext import encode, size_of

LoopStatus = Literal["done", "paused", "truncated", "aborted", "error"]

_CUT_OFF_NOTE = (
    "Your last reply reached the output limit and was discarded; none of its calls ran. "
    "Send less at a time: smaller batches, and edits instead of whole texts."
)


@frozen
class Ending:
    """How a run of the loop ended."""

    status: LoopStatus
    # Why it was truncated or aborted, or the error's code.
    reason: str | None = None
    message: str | None = None

    @property
    def error(self) -> ErrorCode:
        """The code of an ending whose status is "error"."""
        return cast(ErrorCode, self.reason)


class ToolLoop:
    """Runs an opened chat state, which it changes in place. `text` is what has been streamed so far."""

    def __init__(self, setup: LoopSetup, state: ChatState) -> None:
        self._setup = setup
        self._state = state
        self._declarations = setup.declarations
        self._texts: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._texts)

    async def run(self) -> Ending:
        """Runs to an ending. If the signal fires, it drops the open step and raises `AbortError`."""
        try:
            ending = await self._steps()
        except AbortError:
            if not self._setup.signal.resumable:
                self._note_outside_calls()
                self._state.drop_open_step()
                await self._stop_imports()
            raise
        if ending.status == "paused" and self._state.pending:
            self._setup.emit({"type": "interactive", **self._state.pending})
        if ending.status == "done":
            trimmed = without_pictures(self._trimmed())
            self._state.contents[:] = trimmed if self._setup.keeps_thoughts else without_thoughts(trimmed)
        return ending

    async def _stop_imports(self) -> None:
        """Stops this chat's unfinished imports, which the tick would otherwise go on with."""
        from storewright.api.contracts.jobs import LIST_JOBS, STOP_JOB

        store = self._setup.context.store
        changes = {self._state.change_id, *self._state.earlier_changes}
        # The turn ends as stopped even if its caller has lost the right, and then so has the tick.
        with suppress(ApiError):
            for job in (await store.call(LIST_JOBS))["jobs"]:
                if job["kind"] == "import" and job["changeId"] in changes:
                    await store.call(STOP_JOB, job_id=job["jobId"])

    def _note_outside_calls(self) -> None:
        """Tells the model what the step that is to be dropped did outside the store: no journal shows it."""
        state = self._state
        index = open_step(state.contents)
        if index is None:
            return
        unstarted = [call for call in state.open_calls() if call.id != state.call_in_flight]
        calls = calls_in(state.contents[index])
        for call in calls[: len(calls) - len(unstarted)]:
            name, args = call_meant(call["name"], call["args"])
            tool = self._setup.tools.get(name)
            if tool and tool.outside_effects:
                shown = encode(confirm_summary(args)).decode()
                note = f"Before the stop you called {tool.name}, which may have gone through: {shown}"
                state.notes.append(note)

    async def _steps(self) -> Ending:
        setup = self._setup
        state = self._state
        taken = 0
        while True:
            if state.open_calls():
                if not await answer_open_calls(setup, state):
                    return Ending("paused")
                await setup.host.save()
            setup.signal.check()
            if taken == setup.max_steps:
                return Ending("truncated", "step_cap")
            state.contents[:] = without_old_pictures(state.contents)
            if reason := await setup.host.before_step(setup, state):
                return Ending("truncated", reason)
            step = await self._model_step()
            taken += 1
            if step.stop not in ("end", "tool_use"):
                if step.stop == "max_tokens":
                    state.notes.append(_CUT_OFF_NOTE)
                return Ending("error", step.error or step.stop, step.message)
            content: Content = {"role": "model", "parts": step.parts}
            state.contents.append(content)
            state.steps += 1
            if not calls_in(content):
                return Ending("done")
            await setup.host.save()

    async def _model_step(self) -> Step:
        setup = self._setup
        kept = len(self._texts)
        received = 0

        def on_delta(kind: Literal["text", "reasoning", "reset"], text: str) -> None:
            nonlocal received
            received += len(text)
            if kind == "reset":
                del self._texts[kept:]
                setup.emit({"type": "reset"})
                return
            if kind == "text":
                self._texts.append(text)
            setup.emit({"type": kind, "text": text})

        request = ModelRequest(setup.system, self._trimmed(), self._declarations, setup.effort)
        try:
            step = await setup.signal.race(setup.driver.step(request, on_delta))
        except AbortError:
            if received:
                schemas = [tool.parameters for tool in request.tools]
                sent = size_of([request.system, without_pictures(request.contents), schemas])
                await setup.usage.estimate(setup.driver.model, sent, received)
                # The step never joins the history, and will be streamed afresh if the turn goes on.
                if setup.signal.resumable:
                    on_delta("reset", "")
            raise
        await setup.usage.add(step)
        if setup.is_detailed and step.usage:
            setup.emit({"type": "step", "usage": setup.usage.steps[-1]})
        setup.signal.check()
        return step

    def _trimmed(self) -> list[Content]:
        return without_old_pictures(without_superseded_reads(self._state.contents, self._setup.read_tools))
