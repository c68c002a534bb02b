"""Commits many documents a batch at a time, for publish and undo.

A small job is one atomic commit. In a large one each commit leaves the site whole: structure
arrives before the content that needs it, and an entry's locales move together.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Container, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypedDict, TypeVar

from storewright.api.contracts.history import ChangedDocument, Conflict
from storewright.api.contracts.route import Written
from storewright.content.documents.paths import DocPath
from storewright.content.guards.uses import Thing
from storewright.core.calls import Call
from storewright.core.commits.commit import commit
from storewright.core.commits.diffs import changed_document
from storewright.core.commits.draft import Draft
from storewright.core.commits.in_use import InUse, Removals, add_warning, removed_things
from storewright.core.commits.locale_changes import follow_locales
from storewright.core.commits.locales import fetch_entries, keep_general_equal
from storewright.core.commits.receipts import Receipt
from storewright.core.commits.rehearsal import concerns_one_family, rehearse
from storewright.core.commits.saving import document_writes
from storewright.core.journal import ChangeSet
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of

_BATCH_FAMILIES = 50
_BATCH_BYTES = 1024 * 1024
_REPORTED = 100
_ORDER = ("store", "setup", "schemas", "files", "elements", "templates/web", "templates/store")

# Stages one family of documents, and returns its conflicts.
PlanFamily = Callable[[Draft, list[DocPath]], Awaitable[list[Conflict]]]
W = TypeVar("W", bound=Written)


@dataclass
class JobOutcome:
    changed: list[ChangedDocument] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    in_use: list[InUse] = field(default_factory=list)

    @property
    def reported_changes(self) -> list[ChangedDocument]:
        return self.changed[:_REPORTED]

    @property
    def reported_conflicts(self) -> list[Conflict]:
        return [_with_few_keys(conflict) for conflict in self.conflicts[:_REPORTED]]


class _BatchResult(TypedDict):
    changed: list[ChangedDocument]
    conflicts: list[Conflict]
    staged: dict[DocPath, Json | None]
    removed: list[Thing]


class BatchJob:
    def __init__(
        self,
        call: Call,
        change: ChangeSet,
        plan: PlanFamily,
        *,
        dry_run: bool = False,
        diff: bool = False,
    ):
        self._call = call
        self._change = replace(change, gate=None) if dry_run else change
        self._plan = plan
        self._dry_run = dry_run
        self._diff = diff
        # By family: an entry's documents in all its locales, or else a single document.
        self._pending: dict[str, list[DocPath]] = defaultdict(list)
        self._outcome = JobOutcome()
        self._removals = Removals(is_undo=bool(change.undoes))

    async def run(self, paths: Iterable[DocPath], last: Container[DocPath] = ()) -> JobOutcome:
        """Commits these documents. Those in `last` take something away, so they follow all the others."""
        ranked = sorted(paths, key=_rank)
        others = [path for path in ranked if path not in last]
        removing = [path for path in reversed(ranked) if path in last]
        for path in others + removing:
            self._pending[path.family].append(path)
        await rehearse(self._call, self._change, self._plan, self._pending.values())
        if self._change.gate and self._change.gate.rehearsal:
            return self._outcome
        while self._pending:
            batch = list(islice(self._pending, _BATCH_FAMILIES))
            try:
                await self._commit(batch, divisible=True)
            except ApiError as error:
                if not concerns_one_family(error):
                    raise
                for family in batch:
                    if family in self._pending:
                        await self._commit_alone([family])
        self._outcome.in_use = await self._removals.in_use(self._call, self._change.space)
        return self._outcome

    async def finish(self, receipt: Receipt, answer: W) -> W:
        """Warns of what the job has left in use, and saves its receipt."""
        add_warning(answer, self._outcome.in_use)

        async def nothing_more(draft: Draft) -> W:
            return answer

        return await commit(self._call, self._change, nothing_more, receipt=receipt)

    async def _commit_alone(self, families: list[str]) -> None:
        try:
            await self._commit(families)
        except ApiError as error:
            if not concerns_one_family(error):
                raise
            holder = DocPath.stored(error.details["holder"]).family if "holder" in error.details else None
            if holder in self._pending and holder not in families:
                # The entry that holds a wanted slug may be about to give it up.
                await self._commit_alone([*families, str(holder)])
                return
            refused = self._pending.pop(families[0])
            self._outcome.conflicts += [
                {"path": str(path), "keys": [], "message": error.message} for path in refused
            ]

    async def _commit(self, families: list[str], *, divisible: bool = False) -> None:
        async def plan(draft: Draft) -> _BatchResult:
            paths = [path for family in families for path in self._pending[family]]
            await draft.prepare(paths)
            await fetch_entries(draft, [path for path in paths if path.is_content])
            conflicts = [found for name in families for found in await self._plan(draft, self._pending[name])]
            # These change other documents, which the outcome should list too.
            await follow_locales(draft)
            await keep_general_equal(draft)
            if divisible and sum(map(size_of, draft.changed.values())) > _BATCH_BYTES:
                raise ApiError("too_large", "These documents go one at a time.")
            changed = [await _described(draft, path, self._diff) for path in draft.changed]
            staged = dict(draft.changed)
            removed = await removed_things(draft, staged)
            if self._dry_run:
                await document_writes(draft)
                draft.changed.clear()
                draft.also.clear()
            return {"changed": changed, "conflicts": conflicts, "staged": staged, "removed": removed}

        done = await commit(self._call, self._change, plan, is_whole_change=False)
        self._outcome.changed += done["changed"]
        self._outcome.conflicts += done["conflicts"]
        self._removals.things |= dict.fromkeys(done["removed"])
        if self._dry_run:
            self._removals.unsaved.add(done["staged"])
        for family in families:
            del self._pending[family]


def conflict_at(path: DocPath, keys: list[str]) -> Conflict:
    """The conflict of a three-way merge, in which the empty key stands for the whole document."""
    return {"path": str(path), "keys": [key for key in keys if key]}


def _with_few_keys(conflict: Conflict) -> Conflict:
    """The conflict, cut short: every row of a long list can conflict."""
    more = len(conflict["keys"]) - _REPORTED
    if more <= 0:
        return conflict
    return {**conflict, "keys": conflict["keys"][:_REPORTED], "moreKeys": more}


async def _described(draft: Draft, path: DocPath, diff: bool) -> ChangedDocument:
    return changed_document(path, [(await draft.stored(path), draft.changed[path])], with_diff=diff)


def _rank(path: DocPath) -> tuple[int, str]:
    place = _ORDER.index(path.folder) if path.folder in _ORDER else len(_ORDER)
    return place, path.family
