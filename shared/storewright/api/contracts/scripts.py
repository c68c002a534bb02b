"""Scripts: JavaScript that reads a store, and changes any number of its documents as one change."""

from typing import Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.comparison import ReviewId, ReviewLine
from storewright.api.contracts.history import Conflict
from storewright.api.contracts.route import Route, WriteBody, Written
from storewright.jsontext import Json

MAX_CODE_CHARACTERS = 100_000


class RunScriptBody(WriteBody):
    code: str = Field(min_length=1, max_length=MAX_CODE_CHARACTERS)
    input: Json = Field(default_factory=dict)
    dry_run: bool = False
    review_id: ReviewId | None = Field(
        default=None, description="From a dry run: save exactly its writes, and do not run the script again."
    )
    read_only: bool = Field(default=False, description="Refuse any write.")


class WrittenPath(TypedDict):
    path: str


class ScriptRun(Written):
    # What the script returned.
    result: Any
    logs: list[str]
    summary: str
    # How many documents it changed, or would.
    total: int
    changeId: NotRequired[str]
    # The first few of them.
    changes: NotRequired[list[WrittenPath]]
    # The first few that it left as they are, each with the reason.
    conflicts: NotRequired[list[Conflict]]
    dryRun: NotRequired[Literal[True]]
    review: NotRequired[list[ReviewLine]]
    reviewId: NotRequired[str]


RUN_SCRIPT = Route(
    "/project/scripts/run",
    "Run JavaScript over the store, and save all of its writes as one change.",
    RunScriptBody,
    ScriptRun,
    needs="store.read",
    further_rights="Each write needs the right that it would need by itself.",
)
