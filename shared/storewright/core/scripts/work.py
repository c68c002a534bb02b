"""The job that saves a script's writes. It never runs the script again once it has saved any."""

from dataclasses import dataclass, field
from typing import Self

from storewright.api.contracts.scripts import RunScriptBody, ScriptRun
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.catalogue.edition import EditionStore
from storewright.core.commits.draft import Draft
from storewright.core.commits.kept_writes import KeptRun, Pages, Writes, find_run
from storewright.core.commits.permissions import authorise
from storewright.core.commits.rehearsed import RehearsedWrite
from storewright.core.history.undo_notes import standing_of
from storewright.core.jobs import batches
from storewright.core.jobs.records import read_job
from storewright.core.jobs.starting import job_id_of
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import find_header
from storewright.core.scripts.operations import without_readings
from storewright.core.scripts.runs import NOTHING_CHANGED, answer_of, run_of
from storewright.core.space import View
from storewright.errors import ApiError

_PAGES_HELD = 3
_PATHS_NAMED = 5


class OnlyRead(Exception):
    """The script wrote nothing, so there is nothing to commit."""

    def __init__(self, answer: ScriptRun) -> None:
        self.answer = answer


@dataclass
class Script(Work[RunScriptBody, ScriptRun]):
    """Its plan has, for each document, the number of the kept page that holds its write."""

    kind = "script"
    body_type = RunScriptBody

    _run: KeptRun | None = None
    _pages: dict[int, Writes] = field(default_factory=dict)

    @classmethod
    async def of(cls, call: Call, body: RunScriptBody) -> Self:
        # Each write was held against its author's readings as it was staged.
        return cls(call, body, without_readings(ChangeSet.of(call.caller, body)))

    @classmethod
    def essence(cls, body: RunScriptBody) -> RunScriptBody:
        return body.model_copy(update={"review_id": None})

    async def plan(self) -> Plan:
        call = self.call
        space = self.change.space
        run_id, run = await run_of(call, self.body, ChangeSet.of(call.caller, self.body))
        self._run = run
        if not run["total"] and self.change.job is None:
            raise OnlyRead(answer_of(run))
        if self.change.job is None:
            await self._require_no_half_run()
        pages = Pages(call.documents, space, run["pages"])
        latest = EditionStore(call.documents, await call.catalogues.open(space, "latest"))
        # A long run would never get through a busy store, so it leaves out what was edited, and says so.
        is_all_or_nothing = bool(self.body.review_id) or run["total"] <= batches.BATCH_FAMILIES
        numbers: dict[DocPath, int] = {}
        removed = set()
        for number in range(len(run["firsts"])):
            view = View(latest, space)
            for path, write in (await pages.read(number)).items():
                authorise(self.change, path)
                if is_all_or_nothing and (edited := await _edited(view, {path: write}, run["schemas"])):
                    raise ApiError(
                        "conflict",
                        f"{edited} was edited after the script read it. Nothing was changed. Run it again.",
                    )
                numbers[path] = number
                if write["values"] is None and not path.is_content:
                    removed.add(path)
        ordered = {path: numbers[path] for path in batches.in_order(numbers, removed)}
        return Plan(ordered, {"run": run_id, "pages": pages.name, "schemas": run["schemas"]})

    async def _require_no_half_run(self) -> None:
        """Running it again over what a stopped job left would do that part twice."""
        space = self.change.space
        job = await read_job(self.call.documents, space.store_id, job_id_of(self.call, Script, self.body))
        if job is None or job["status"] not in ("failed", "stopped") or space.env == "prod":
            return
        view = View(self.call.documents, space)
        if (
            await find_header(view, job["changeId"])
            and job["done"]
            and not (await standing_of(view, job["changeId"])).note
        ):
            raise ApiError(
                "conflict",
                f'This script was cut short before, and its change "{job["changeId"]}" holds part of its '
                "work. Nothing was changed now. Undo that first, or have the script leave that part out.",
            )

    async def adopt(self, plan: Plan) -> None:
        subject = self.call.caller.subject
        self._run = self._run or await find_run(
            self.call.documents, self.change.space, plan.facts["run"], subject
        )

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        staged = Staged()
        for family in families:
            writes = {path: await self._write_of(plan, path) for path in family}
            if edited := await _edited(draft, writes, plan.facts["schemas"]):
                message = f"{edited} was edited while the script ran."
                staged.conflicts += [{"path": str(path), "keys": [], "message": message} for path in family]
                continue
            for path, write in writes.items():
                await draft.stage(path, write["values"])
        return staged

    async def _write_of(self, plan: Plan, path: DocPath) -> RehearsedWrite:
        number = plan.documents[path]
        if number not in self._pages:
            if len(self._pages) >= _PAGES_HELD:
                del self._pages[next(iter(self._pages))]
            pages = Pages(self.call.documents, self.change.space, plan.facts["pages"])
            self._pages[number] = await pages.read(number)
        return self._pages[number][path]

    def answer(self, tally: Tally) -> ScriptRun:
        if self._run:
            answer = answer_of(self._run)
        else:
            answer = ScriptRun(
                result=None, logs=[], summary="The script's own report is no longer kept.", total=0
            )
        answer["total"] = tally["changed"]
        if tally["changed"]:
            answer["changeId"] = self.change.id
            answer["changes"] = [{"path": each["path"]} for each in tally["changes"][:_PATHS_NAMED]]
        else:
            answer["summary"] = NOTHING_CHANGED
        if tally["conflicting"]:
            left = f"{tally['conflicting']:,} document(s) were left as they are"
            answer["summary"] += f" But {left}."
            answer["conflicts"] = tally["conflicts"]
            advice = (
                f"{left}; see conflicts. Run a script for only those: this one would change the rest again."
            )
            answer["warning"] = f"{advice} {answer.get('warning', '')}".strip()
        return answer


async def _edited(view: View, writes: Writes, schemas: dict[str, int]) -> DocPath | None:
    """One of these documents, or their schema, that is no longer as the script found it."""
    for path, write in writes.items():
        if await view.latest_rev(path) != write["over"]:
            return path
        schema = DocPath("schemas", path.collection)
        if (
            path.is_content
            and str(schema) in schemas
            and await view.latest_rev(schema) != schemas[str(schema)]
        ):
            return schema
    return None
