"""Publishing: merges demo's unpublished changes, three-way, into prod."""

from dataclasses import replace
from typing import Self

from storewright.api.contracts import history as routes
from storewright.api.contracts.comparison import REVIEW_BREAKS, Breaks, BreaksBody
from storewright.api.contracts.history import Conflict, PublishBody, Published
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call, implements
from storewright.core.choosing.reviews import PinnedReview
from storewright.core.choosing.selecting import Choice, select
from storewright.core.choosing.selection import Carried, Selection, carried_values, latest_point
from storewright.core.commits.draft import Draft
from storewright.core.commits.unpublished import mark_writes, published_base
from storewright.core.comparison.conflict_words import conflicts_in_words
from storewright.core.comparison.source import Source
from storewright.core.comparison.unpublished import Unpublished
from storewright.core.jobs.batches import conflict_at
from storewright.core.jobs.resuming import finish_all
from storewright.core.jobs.starting import perform
from storewright.core.jobs.tally import REPORTED, Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work
from storewright.core.journal.change_set import ChangeSet
from storewright.core.publishing.dry_runs import breaks_page, dry_run_page
from storewright.core.publishing.entry_publish import EntryPublish
from storewright.core.publishing.releases.scheduling import schedule, with_schedules
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json

_REASONS_NAMED = 5


@implements(routes.PUBLISH)
async def publish(call: Call, body: PublishBody) -> Published:
    await call.view(body, "demo").root()
    if body.cursor and not body.dry_run:
        raise ApiError(
            "invalid", '"cursor" pages a dry run. Send "dryRun" with it, or leave it out to publish.'
        )
    answer = await _answer(call, await as_reviewed(call, body))
    if conflicts := answer["conflicts"]:
        cause = "The live site was changed too"
        answer["conflictsInWords"] = await conflicts_in_words(call, call.view(body, "demo"), conflicts, cause)
    return answer


async def _answer(call: Call, body: PublishBody) -> Published:
    if body.dry_run:
        return await with_schedules(call, body, await dry_run_page(await _rehearsed(call, body)))
    if body.at is not None or body.until is not None:
        return await schedule(call, body, reviewed_source)
    return await perform(call, Publish, body)


async def reviewed_source(call: Call, body: PublishBody) -> Source:
    """What the publish would carry. Raises where it would be refused."""
    await finish_all(call, body.store_id)
    selection = await (await Publish.of(call, body)).selection()
    return Unpublished.of_selection(call, body.store_id, ("to pin",), selection)


@implements(REVIEW_BREAKS)
async def review_breaks(call: Call, body: BreaksBody) -> Breaks:
    asked = PublishBody.parse({"storeId": body.store_id, "reviewId": body.review_id, "dryRun": True})
    return await breaks_page(
        await _rehearsed(call, await as_reviewed(call, asked)), body.review_id, body.cursor
    )


async def as_reviewed(call: Call, body: PublishBody) -> PublishBody:
    """A review's id says it all, so the request is the same one with and without the review's arguments."""
    if body.review_id is None:
        return body
    review = await PinnedReview.saved(call, body.store_id, body.review_id)
    if review:
        for name, given in Choice(body.paths, body.changes)._asdict().items():
            if given is not None and set(given) != set(getattr(review.choice, name) or ()):
                raise ApiError(
                    "conflict",
                    f'This review is not of these "{name}". Send its reviewId alone, or review them first.',
                )
    force = body.force or bool(review and review.stored["force"])
    return body.model_copy(update={"paths": None, "changes": None, "force": force})


async def _rehearsed(call: Call, body: PublishBody) -> "Publish":
    """It changes nothing, so whoever may read may ask for it."""
    caller = replace(call.caller, capabilities=call.caller.capabilities | {"publish"})
    return await Publish.of(replace(call, caller=caller), body)


class Publish(Work[PublishBody, Published]):
    """Its plan has a `Carried` for each document, so what is edited while it runs stays unpublished."""

    kind = "publish"
    body_type = PublishBody

    @classmethod
    async def of(cls, call: Call, body: PublishBody) -> Self:
        return cls(call, body, replace(ChangeSet.of(call.caller, body, "prod"), publishes=True))

    async def plan(self) -> Plan:
        # Half of an undo in the working copy is nothing that anybody meant to publish.
        await finish_all(self.call, self.body.store_id, "demo")
        return (await self.selection()).plan()

    async def selection(self) -> Selection:
        """Raises if its review is stale, or if it has none and would change pages that were not chosen."""
        body = self.body
        if body.review_id:
            return await (await PinnedReview.find(self.call, body.store_id, body.review_id)).selection()
        selection = await select(self.call, body.store_id, Choice(body.paths, body.changes))
        if also := selection.also_publishes[:_REASONS_NAMED]:
            reasons = " ".join(each["why"] for each in also)
            raise ApiError(
                "conflict",
                f"Nothing was published, because other pages would change. {reasons} "
                "Review it with dryRun, and if that is wanted, publish with its reviewId.",
                alsoPublishes=also,
            )
        return selection

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        demo = draft.in_env("demo")
        locales = await draft.locales()
        paths = {path for family in families for path in family}
        paths |= {path.in_locale(locale) for path in paths if path.is_content for locale in locales}
        await demo.fetch(key(path) for path in paths for key in (demo.space.unpublished, demo.space.document))
        staged = Staged()
        for family in families:
            staged.conflicts += await self._stage_family(demo, draft, plan, family)
        return staged

    async def _stage_family(self, demo: View, draft: Draft, plan: Plan, family: Family) -> list[Conflict]:
        """Stages the whole family or, if any of it conflicts, none."""
        force = self.body.force
        planned = {path: Carried(*plan.documents[path]) for path in family}
        carried: list[tuple[DocPath, Json | None, Json | None]] = []
        conflicts: list[Conflict] = []
        entry = await EntryPublish.of(demo, draft, [path for path in family if planned[path].is_chosen])
        for path in entry.paths:
            base = await published_base(demo, path)
            # One that is not in the plan had nothing unpublished then.
            then = await carried_values(demo, path, planned[path], base) if path in planned else base
            source = entry.source(path, base, then)
            was, wanted, live = map(entry.comparable, (base, source, await draft.stored(path)))
            # A conflict keeps the last argument's value.
            if force:
                merged, keys = three_way(was, live, wanted)
            else:
                merged, keys = three_way(was, wanted, live)
            entry.merged(merged, live)
            carried.append((path, source, merged))
            if keys and not force:
                conflicts.append(conflict_at(path, keys))
        if conflicts:
            return conflicts
        for path, source, merged in carried:
            await draft.stage(path, merged)
            draft.also += await mark_writes(demo, path, source, await demo.stored(path))
        await entry.carry_deletion(demo, draft)
        return []

    def answer(self, tally: Tally) -> Published:
        answer = Published(changes=tally["changes"], total=tally["changed"], conflicts=tally["conflicts"])
        if tally["conflicting"]:
            answer["warning"] = _warning(tally)
        if tally["changed"]:
            answer["changeId"] = self.change.id
        return answer

    async def caught_up(self, answer: Published, facts: Json) -> Published:
        """Whoever publishes again means what has been edited since too. It joins the same change."""
        if self.body.review_id:
            return answer
        if (await latest_point(self.call.view(self.body, "demo")))["token"] == facts["point"]:
            return answer
        rest = await perform(self.call, Publish, self.body)
        listed = {document["path"] for document in answer["changes"]}
        again = [document for document in rest["changes"] if document["path"] in listed]
        added = [document for document in rest["changes"] if document["path"] not in listed]
        whole = answer | rest
        whole["changes"] = [*answer["changes"], *added][:REPORTED]
        whole["total"] = answer["total"] + rest["total"] - len(again)
        if answer["conflicts"] and "warning" not in rest:
            del whole["warning"]
        return whole


def _warning(tally: Tally) -> str:
    notes = []
    if edited := tally["conflicting"] - tally["refused"]:
        notes.append(
            f"{_left(edited)}, because the live site was changed too. "
            "Make the working copy agree, or publish with force to overwrite the live values."
        )
    if refused := tally["refused"]:
        notes.append(f"{_left(refused)}; the message of each in conflicts says why.")
    return " ".join(notes)


def _left(count: int) -> str:
    return "1 document is not published" if count == 1 else f"{count:,} documents are not published"
