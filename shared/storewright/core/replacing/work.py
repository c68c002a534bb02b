"""The job that replaces a text. Each document is worked out again from the revision that was planned."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self, cast

from storewright.api.contracts.replacing import ReplacedText, ReplaceTextBody
from storewright.content.comparison.vocabulary import short
from storewright.content.documents.paths import DocPath
from storewright.content.guards.validation import judge_structure
from storewright.content.replacing.comparisons import Comparisons
from storewright.content.replacing.documents import with_replacements
from storewright.content.replacing.matching import Comparison, Finder
from storewright.core.calls import Call
from storewright.core.catalogue.tables import pack, unpack
from storewright.core.commits.draft import Draft
from storewright.core.commits.kept_writes import find_run
from storewright.core.commits.locales import keep_general_equal
from storewright.core.commits.reach import reach_in
from storewright.core.commits.rehearsed import RehearsedWrite
from storewright.core.files.texts import stage_text
from storewright.core.jobs import batches
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work
from storewright.core.journal.change_set import ChangeSet
from storewright.core.replacing.leavings import Leavings
from storewright.core.replacing.survey import CONTENT, Scope, Survey, Surveyed
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json

CHANGES_NAMED = 10
_EDITED = "It was edited while this ran, and is left as it is."
_COMPARED = 'A template filters or compares by this text, and may now find nothing. See "compared" in left.'


class Unsaved(NamedTuple):
    over: int
    packed: bytes


@dataclass
class Replace(Work[ReplaceTextBody, ReplacedText]):
    """Its plan has each document's revision, and among its facts the answer so far."""

    kind = "replace"
    body_type = ReplaceTextBody

    _survey: Survey | None = None
    _facts: Json = field(default_factory=dict)

    @classmethod
    async def of(cls, call: Call, body: ReplaceTextBody) -> Self:
        # It reads for itself all that it writes over.
        change = replace(ChangeSet.of(call.caller, body), checks_reads=False)
        return cls(call, body, change.titled(f"Replaced “{short(body.search)}” with “{short(body.replace)}”"))

    @classmethod
    def essence(cls, body: ReplaceTextBody) -> ReplaceTextBody:
        return body.model_copy(update={"review_id": None})

    async def plan(self) -> Plan:
        plan = await self.surveyed()
        if self.body.review_id:
            subject = self.call.caller.subject
            run = await find_run(self.call.documents, self.change.space, self.body.review_id, subject)
            if run is None or run["script"] != self.digest_of(plan):
                raise ApiError(
                    "conflict", "That review is not of this, as the store is now. Nothing was changed."
                )
        await self.check(plan)
        return plan

    def digest_of(self, plan: Plan) -> str:
        body = self.body
        revisions = [(str(path), rev) for path, rev in plan.documents.items()]
        return digest(self.kind, body.search, body.replace, body.paths, body.inside_words, revisions)

    async def surveyed(self) -> Plan:
        survey = await self._new_survey(self.body.paths)
        self._survey = survey
        leavings = Leavings.of(self.body)
        revisions = {}
        replaced = 0
        async for document in self._with_comparisons(survey):
            leavings.add(document)
            if changed := [hit for hit in document.hits if hit.replaced != hit.text]:
                revisions[document.path] = document.rev
                replaced += sum(match.splice is not None for hit in changed for match in hit.matches)
        answer = leavings.answer()
        if spellings := survey.other_spellings():
            answer["otherSpellings"] = spellings
        warnings = [survey.warning(), _COMPARED if replaced and leavings.counts["compared"] else None]
        if any(warnings):
            answer["warning"] = " ".join(filter(None, warnings))
        elements = [path for path in revisions if path.folder == "elements"]
        if reach := await reach_in(survey.edition, elements):
            answer["reach"] = reach
        following = [each._asdict() for each in sorted(survey.finder.following)]
        self._facts = {"answer": dict(answer), "replaced": replaced, "following": following}
        return Plan({path: revisions[path] for path in batches.in_order(revisions)}, self._facts)

    async def _with_comparisons(self, survey: Survey) -> AsyncIterator[Surveyed]:
        """The survey's documents. Templates that compare come last, once it is known what they follow."""
        comparisons = Comparisons()
        comparing = []
        async for document in survey.documents():
            comparisons.add(document.hits)
            if any(match.comparison for hit in document.hits for match in hit.matches):
                comparing.append(document)
            else:
                yield document
        # Outside `paths`, values stay that a filter still has to find.
        if not self.body.paths:
            survey.finder.following = comparisons.following()
        for document in comparing:
            values = await survey.edition.stored(document.path) or {}
            yield document._replace(hits=await survey.hits(survey.edition, document.path, values))

    async def check(self, plan: Plan, kept: dict[DocPath, Unsaved] | None = None) -> None:
        """Stages all of the plan and saves none, so that one refusal stops it all. It fills `kept`."""
        edition = (await self._surveyor(plan)).edition
        families = list(plan.families().values())
        for start in range(0, len(families), batches.BATCH_FAMILIES):
            draft = Draft(edition.documents, self.change, self.call.catalogues)
            draft.is_rehearsal = True
            try:
                await self.stage(draft, plan, families[start : start + batches.BATCH_FAMILIES])
                await keep_general_equal(draft)
            except ApiError as error:
                if error.status >= 500:
                    raise
                advice = 'Nothing was changed. With "paths", a replace can leave that out.'
                raise ApiError(error.code, f"{error.message} {advice}", **error.details) from None
            if kept is not None:
                for path, values in draft.changed.items():
                    kept[path] = Unsaved(await draft.latest_rev(path), pack(values or {}))
            await asyncio.sleep(0)

    async def adopt(self, plan: Plan) -> None:
        self._facts = plan.facts

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        staged = Staged()
        for family in families:
            if [await draft.latest_rev(path) for path in family] != [plan.documents[path] for path in family]:
                staged.conflicts += [{"path": str(path), "keys": [], "message": _EDITED} for path in family]
                continue
            for path in family:
                await self._stage_document(draft, await self._surveyor(plan), path)
        return staged

    async def _stage_document(self, draft: Draft, survey: Survey, path: DocPath) -> None:
        before = await draft.stored(path) or {}
        hits = await survey.hits(draft, path, before)
        if path.folder == "files":
            for hit in hits:
                if hit.steps == CONTENT:
                    await stage_text(self.call, draft, path, hit.replaced)
            return
        after = with_replacements(before, hits)
        await draft.stage(path, after)
        if not path.is_content:
            # Each is judged against itself, for its structure alone: a replacement may look like a tag.
            locales = await draft.locales()
            verdict = await asyncio.to_thread(judge_structure, path, after, after, locales)
            if verdict.problems and not judge_structure(path, before, before, locales).problems:
                verdict.enforce(path)

    async def _surveyor(self, plan: Plan) -> Survey:
        if self._survey is None:
            # A resumed job keeps to its plan, though a path that it was given may be gone by now.
            self._survey = await self._new_survey(None)
            self._survey.finder.following = {Comparison(**each) for each in plan.facts["following"]}
            if self.body.paths:
                self._survey.scope = Scope(documents=set(plan.documents))
        return self._survey

    async def _new_survey(self, paths: list[str] | None) -> Survey:
        finder = Finder(self.body.search, self.body.replace, inside_words=self.body.inside_words)
        return await Survey.of_latest(self.call, self.change.space, finder, paths)

    def answer(self, tally: Tally) -> ReplacedText:
        answer = cast(ReplacedText, dict(self._facts["answer"]))
        answer["total"] = tally["changed"]
        answer["changes"] = tally["changes"][:CHANGES_NAMED]
        answer["summary"] = "Nothing was replaced."
        if tally["changed"]:
            answer["changeId"] = self.change.id
            times = "" if tally["conflicting"] else f" {self._facts['replaced']:,} time(s)"
            answer["summary"] = f"Replaced it{times} in {tally['changed']:,} document(s)."
        if tally["conflicting"]:
            answer["conflicts"] = tally["conflicts"]
            advice = f"{tally['conflicting']:,} document(s) are left; see conflicts. Run it again for those."
            answer["warning"] = f"{advice} {answer.get('warning', '')}".strip()
        return answer


def in_pages(kept: dict[DocPath, Unsaved]) -> Iterator[tuple[DocPath, RehearsedWrite]]:
    for path in sorted(kept, key=lambda each: each.family):
        yield path, RehearsedWrite(over=kept[path].over, values=unpack(kept[path].packed))
