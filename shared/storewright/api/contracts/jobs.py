"""Long jobs, such as a large publish, an undo or an import: how far each is, and how it ended."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import STRUCTURE_RIGHTS, Route, StoreBody
from storewright.content.documents.paths import Env

JobStatus = Literal["running", "done", "failed", "stopped"]


class JobBody(StoreBody):
    job_id: str = Field(pattern=r"^[A-Za-z0-9_-]{1,100}$")


class JobFailure(TypedDict):
    error: str
    message: str


class ShownJob(TypedDict):
    jobId: str
    # Such as "publish", "undo" or "import".
    kind: str
    env: Env
    subject: str
    # The caller started it.
    own: bool
    via: str
    changeId: str
    status: JobStatus
    # In the kind's own unit, such as documents. `total` is 0 while the job is planning.
    done: int
    total: int
    startedAt: str
    updatedAt: str
    # Why it failed, or is taking back what it wrote.
    failure: NotRequired[JobFailure]


class RunningJobs(TypedDict):
    jobs: list[ShownJob]


READ_JOB = Route(
    "/project/jobs/read",
    "Read how far a long job is, or how it ended. One that has ended is kept for a week.",
    JobBody,
    ShownJob,
    needs="store.read",
)
LIST_JOBS = Route(
    "/project/jobs/list",
    "List the store's unfinished jobs, oldest first.",
    StoreBody,
    RunningJobs,
    needs="store.read",
)
STOP_JOB = Route(
    "/project/jobs/stop",
    "Stop a job. An unfinished edition is taken back; what any other job has written stays, as its change.",
    JobBody,
    ShownJob,
    needs="content.write",
    or_needs=(*STRUCTURE_RIGHTS, "publish"),
    also_needs=("store.read",),
    further_rights="Stopping another person's job takes `members.manage`.",
)
