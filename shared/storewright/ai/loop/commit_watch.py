"""Learns what a call's commits did, whatever its tool goes on to say of them."""

from dataclasses import replace

from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.gate import NEEDS_APPROVAL, Reason
from storewright.errors import ApiError
from storewright.jsontext import Json


class CommitWatch:
    """A tool that runs in its `context` has each of core's answers noted on the way.

    A tool may swallow a refusal, report counts instead of paths, or be stopped between two commits.
    """

    def __init__(self, context: ToolContext) -> None:
        self._api = context.store.api
        self._change_id = context.store.ticket.change_id
        self.context = replace(context, store=replace(context.store, api=self._call))
        # Why commits were refused until the person allows them, or would be.
        self.reasons: list[Reason] = []
        # The paths that commits wrote in the turn's change set.
        self.written: list[str] = []

    async def _call(self, route: str, body: Json) -> Json:
        try:
            answer = await self._api(route, body)
        except ApiError as error:
            if error.code == NEEDS_APPROVAL:
                self.reasons += map(Reason.parse, error.details["reasons"])
            raise
        if body.get("gate"):
            self.reasons += map(Reason.parse, answer.pop("reasons", ()))
        if answer.get("changeId") == self._change_id:
            self.written += paths_written(answer, "results")
        return answer


def paths_written(answer: Json, listed_in: str | None) -> list[str]:
    """The paths that a write's answer names: its own, and those of the rows under the key `listed_in`."""
    if answer.get("dryRun"):
        return []
    rows = answer.get(listed_in, []) if listed_in else []
    paths = []
    for row in (answer, *rows):
        if row.get("ok", True) and not row.get("unchanged"):
            paths += [row.get("path"), *row.get("alsoWritten", ())]
    return [path for path in dict.fromkeys(paths) if path]
