"""Publishes releases and takes them back when their times come.

A step is first noted in the release, after which it cannot be cancelled. Its write has a receipt, so a second
run, after a kill or beside the first, changes nothing more.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from storewright.api.contracts.history import Conflict, Published, UndoBody, Undone
from storewright.api.rights import ROLES, Caller
from storewright.core.calls import Call
from storewright.core.commits.receipts import Receipt
from storewright.core.due.records import Due
from storewright.core.history.undo import Undo
from storewright.core.jobs.rehearsal import dry_run
from storewright.core.jobs.resuming import finish_all
from storewright.core.jobs.starters import rights_now
from storewright.core.jobs.starting import perform
from storewright.core.journal.reading import find_header
from storewright.core.letters import Letter, letter_key, letter_put
from storewright.core.publishing.pinned_merge import VIA
from storewright.core.publishing.pinned_publish import WAS_PARTLY_LIVE, PinnedBody, PinnedPublish, PinnedTrial
from storewright.core.publishing.releases.discarding import Discard, DiscardBody
from storewright.core.publishing.releases.records import (
    Release,
    next_time,
    release_in,
    release_key,
    release_put,
    releases_of,
)
from storewright.core.space import STORES
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Write, get, retrying

# After this many runs in a row that fail or are killed, the owner is told, and later releases go on.
_ATTEMPTS = 20
_CONFLICTS_KEPT = 20
_PARTLY_TAKEN_BACK = "It was taken back, except for what has been changed on the live site since."


async def handle(call: Call, due: Due) -> float | None:
    await take_due_steps(call, due.store_id, due.now, due)
    record = await get(call.documents, release_key(due.store_id, due.name))
    return next_time(release_in(record)) if record else None


async def take_due_steps(call: Call, store_id: str, now: float, due: Due | None = None) -> None:
    """Takes the steps of all the store's releases, so that two which touch one document keep their order."""
    is_first = True
    while not (due and due.is_out_of_time):
        steps = [
            # At one moment, a release ends before the next begins.
            (at, release["status"] in ("scheduled", "publishing"), release["made"], release["id"], release)
            for release in await releases_of(call.documents, store_id)
            if (at := next_time(release)) is not None and at <= now
        ]
        if not steps:
            return
        _, is_start, _, release_id, release = min(steps)
        step = _Step(call, store_id, release, now)
        is_hopeless = is_first and due is not None and due.name == release_id and due.attempt > _ATTEMPTS
        is_first = False
        with suppress(_Moved):
            await (step.publish(is_hopeless) if is_start else step.take_back(is_hopeless))


class _Moved(Exception):
    """The release was cancelled, or another run has taken the step."""


@dataclass
class _Step:
    call: Call
    store_id: str
    release: Release
    now: float

    async def publish(self, is_hopeless: bool) -> None:
        release = self.release
        body = PinnedBody.parse(self._request("publish", ownerId=release["id"], force=release["force"]))
        try:
            answer = await self._earlier_publish(body) or await self._new_publish(body, is_hopeless)
        except ApiError as error:
            if error.status >= 500 and not is_hopeless:
                raise
            if (earlier := await self._earlier_publish(body)) is None:
                problem = f"It was not published, and the live site is as it was. {error.message}"
                await self._save({"status": "failed"}, problem, error.details.get("conflicts"))
                return
            answer = earlier
        has_change = "changeId" in answer
        is_temporary = "until" in self.release
        is_partly_live = is_temporary and WAS_PARTLY_LIVE in answer.get("warning", "")
        await self._save(
            {"status": "live" if is_temporary and has_change else "published", "hasChange": has_change},
            WAS_PARTLY_LIVE if is_partly_live else None,
        )

    async def _earlier_publish(self, body: PinnedBody) -> Published | None:
        """What a run that was killed has published. Whatever has happened since, that stands."""
        await finish_all(self.call, self.store_id, "prod")
        view = self.call.view(body)
        if answer := await Receipt.of(self._for_maker().caller, body).earlier_answer(view, Published):
            return answer
        # A restored copy has the change without its receipt.
        if await find_header(view, self.release["changeId"]):
            return Published(changes=[], total=0, conflicts=[], changeId=self.release["changeId"])
        return None

    async def _new_publish(self, body: PinnedBody, is_hopeless: bool) -> Published:
        release = self.release
        if is_hopeless:
            raise ApiError("not_run", "Publishing it was cut short again and again.")
        if release.get("until", self.now + 1) <= self.now:
            raise ApiError("not_run", "Its end had passed before it could start.")
        store = await get(self.call.documents, STORES.key(self.store_id))
        if store and store.data.get("created", 0) > release["at"]:
            raise ApiError("not_run", "Its time had passed when this store was restored or copied.")
        maker = await rights_now(self.call.documents, release["by"], self.store_id, self.now)
        if not maker.can("publish"):
            raise ApiError("forbidden", f"{maker.subject}, who scheduled it, may no longer publish.")
        call = replace(self.call, caller=maker)
        if release["status"] == "scheduled":
            trial = await PinnedTrial.of(call, body)
            await dry_run(trial, await trial.plan(), diff=False)
            await self._save({"status": "publishing"})
        return await perform(call, PinnedPublish, body)

    async def take_back(self, is_hopeless: bool) -> None:
        if self.release["status"] == "live":
            await self._save({"status": "takingBack"})
        try:
            if is_hopeless:
                raise ApiError("not_run", "Taking it back was cut short again and again.")
            undone = await self._undo("end")
        except ApiError as error:
            if error.status >= 500:
                raise
            problem = f"It could not be taken back, and is still live. {error.message}"
            await self._save({"status": "published"}, problem, error.details.get("conflicts"))
            return
        conflicts = undone["conflicts"]
        problems = [_PARTLY_TAKEN_BACK] if conflicts else []
        problems += await self._discard("end")
        await self._finish_overlapped()
        await self._save(
            {"status": "takenBack", "isPartlyLive": bool(conflicts)}, " ".join(problems), conflicts
        )

    async def _finish_overlapped(self) -> None:
        """A release that ended while this one covered it has just been uncovered, and must not stay live."""
        releases = await releases_of(self.call.documents, self.store_id, ended=True)
        for other in sorted(releases, key=lambda each: (each["at"], each["made"]), reverse=True):
            if other.get("isPartlyLive") and other["at"] <= self.release["at"] < other["until"]:
                step = replace(self, release=other)
                with suppress(_Moved):
                    occasion = f"after/{self.release['id']}"
                    undone = await step._undo(occasion)
                    problems = await step._discard(occasion)
                    if not undone["conflicts"]:
                        note = "What a later release had changed too was taken back when that one ended."
                        await step._save(
                            {
                                "isPartlyLive": False,
                                "needsAttention": False,
                                "conflicts": [],
                                "problem": note,
                            },
                            " ".join(problems),
                        )

    async def _undo(self, occasion: str) -> Undone:
        change_id = self.release["changeId"]
        request = self._request(occasion, undo=change_id, changeId=f"{change_id}-end")
        return await perform(self._for_maker(), Undo, UndoBody.parse(request))

    async def _discard(self, occasion: str) -> list[str]:
        """Gives the problem, if the working copy had to keep the release."""
        change_id = self.release["changeId"]
        request = self._request(
            f"{occasion}/discard", env="demo", published=change_id, changeId=f"{change_id}-discard"
        )
        try:
            await perform(self._for_maker(), Discard, DiscardBody.parse(request))
        except ApiError as error:
            if error.status >= 500:
                raise
            return [f"It is still in the working copy, so a publish would put it live again. {error.message}"]
        return []

    def _for_maker(self) -> Call:
        """A release was allowed together with its end, so that happens even if its maker has left."""
        return replace(
            self.call, caller=Caller(self.release["by"]["subject"], "owner", ROLES["owner"], self.store_id)
        )

    def _request(self, occasion: str, **more: object) -> Json:
        return {
            "storeId": self.store_id,
            "env": "prod",
            "via": VIA,
            "changeId": self.release["changeId"],
            "idempotencyKey": f"{self.release['id']}/{occasion}",
            **more,
        }

    async def _save(
        self, changes: Json, problem: str | None = None, conflicts: list[Conflict] | None = None
    ) -> None:
        """Saves a step, if the release is where this run found it. A problem is also mailed."""
        documents = self.call.documents
        letter = Letter(
            env="prod", id=self.release["id"], to="shop", origin="", isOptional=True, isRelease=True
        )
        if problem:
            kept = (conflicts or [])[:_CONFLICTS_KEPT]
            changes = changes | {"problem": problem, "conflicts": kept, "needsAttention": True}

        async def attempt() -> Release:
            record, noted = await documents.get_many(
                [release_key(self.store_id, self.release["id"]), letter_key(self.store_id, letter)]
            )
            if record is None or _place(release_in(record)) != _place(self.release):
                raise _Moved
            release = cast(Release, record.data | changes)
            writes: list[Write] = [release_put(self.store_id, release, record)]
            await documents.commit([*writes, letter_put(self.store_id, letter, noted)] if problem else writes)
            return release

        self.release = await retrying(attempt)


def _place(release: Release) -> tuple[str, float | None]:
    return release["status"], release.get("until")
