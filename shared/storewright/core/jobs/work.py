"""What a kind of job provides: a plan, the staging of a few of its documents, and an answer.

To add a kind, subclass `Work`, name it in `_KINDS`, and have its route call `starting.perform`.
Batches, progress, resuming, holding the live site and taking a failure back all follow.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, ClassVar, Generic, Self, TypeVar

from storewright.api.contracts.history import Conflict
from storewright.api.contracts.route import WriteBody, Written
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.draft import Draft
from storewright.core.jobs.tally import Tally
from storewright.core.journal.change_set import ChangeSet
from storewright.core.space import View
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.records import Write

B = TypeVar("B", bound=WriteBody)
W = TypeVar("W", bound=Written)
# An entry's documents in all its locales, or else a single document. They are saved together.
Family = list[DocPath]

# The module and class of each kind that core runs by itself. An import is run from the AI side.
_KINDS = {
    "discard": ("storewright.core.publishing.releases.discarding", "Discard"),
    "element": ("storewright.core.documents.element_change", "ElementChange"),
    "entries": ("storewright.core.listings.changing", "ChangeEntries"),
    "file": ("storewright.core.replacing.files", "ReplaceFile"),
    "publish": ("storewright.core.publishing.publish", "Publish"),
    "release": ("storewright.core.publishing.pinned_publish", "PinnedPublish"),
    "replace": ("storewright.core.replacing.work", "Replace"),
    "restore": ("storewright.core.restoring.work", "Restore"),
    "rollback": ("storewright.core.restoring.work", "RollBack"),
    "script": ("storewright.core.scripts.work", "Script"),
    "schema": ("storewright.core.documents.schema_change", "SchemaChange"),
    "undo": ("storewright.core.history.undo", "Undo"),
}


@frozen
class Plan:
    """All that a job decides before it writes. It is stored, so it holds only what JSON can."""

    # In the order of writing, each with a little that its staging needs, such as a revision's number.
    documents: dict[DocPath, Any]
    facts: Json = field(default_factory=dict)

    def families(self) -> dict[str, Family]:
        families: dict[str, Family] = {}
        for path in self.documents:
            families.setdefault(path.family, []).append(path)
        return families


@dataclass
class Staged:
    conflicts: list[Conflict] = field(default_factory=list)
    # Words that the answer should know of, whichever batch met their cause.
    flags: set[str] = field(default_factory=set)


@dataclass
class Work(ABC, Generic[B, W]):
    """One request's work. A resumed job makes it again from the stored request, and does not plan again."""

    kind: ClassVar[str]
    body_type: ClassVar[type[WriteBody]]

    call: Call
    body: B
    change: ChangeSet

    @classmethod
    @abstractmethod
    async def of(cls, call: Call, body: B) -> Self: ...

    @classmethod
    def essence(cls, body: B) -> B:
        """The request without what may differ in a repeat of it."""
        return body

    @abstractmethod
    async def plan(self) -> Plan: ...

    async def adopt(self, plan: Plan) -> None:
        """Tells a job's work its plan, which another may have made."""
        return

    @abstractmethod
    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        """Stages these families of the plan. It may be called again for them, with another draft."""

    @abstractmethod
    def answer(self, tally: Tally) -> W: ...

    async def closing(self, view: View, tally: Tally) -> list[Write]:
        """Records that are saved with the work's last commit. What it reads through `view` is guarded."""
        return []

    async def caught_up(self, answer: W, facts: Json) -> W:
        """The answer for a later request that met the job unfinished, and may expect more than it planned."""
        return answer


def is_run_by_core(kind: str) -> bool:
    return kind in _KINDS


def work_class(kind: str) -> type[Work[Any, Any]]:
    module, name = _KINDS[kind]
    found: type[Work[Any, Any]] = getattr(import_module(module), name)
    return found
