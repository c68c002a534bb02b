"""Has a confirm card say what its call will do, in the words of a review."""

from dataclasses import replace

from storewright.ai.loop.rehearsal import rehearse
from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.ai.tools.in_words import NEVER_LIVE, REVIEWED, SENTENCES
from storewright.api.contracts.events import Card, CardReview
from storewright.api.seam import StoreClient
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.jsontext import Json

_TITLE_CHARACTERS = 400


async def put_in_words(card: Card, setup: LoopSetup, state: ChatState, call: OpenCall, args: Json) -> None:
    from storewright.api.contracts.comparison import REVIEW

    if sentence := SENTENCES.get(call.name):
        title = sentence(args)
        card["title"] = title if len(title) <= _TITLE_CHARACTERS else f"{title[:_TITLE_CHARACTERS]}…"
        return
    store = setup.context_for(state, call).store
    if not setup.tools[call.name].rehearsable:
        card["title"] = f"Run the tool “{call.name}”."
        return
    if reviewed := REVIEWED.get(call.name):
        times = reviewed.times(args)
        lead = f"{await _schedule(store, *times)} " if any(times) else f"{reviewed.lead}: "
        of = {key: value for key, value in reviewed.of(args).items() if value is not None}
    else:
        lead = ""
        if call.name in NEVER_LIVE:
            store = replace(store, env="demo")
        # Only now, so that a write which needs no card keeps nothing.
        of = {"rehearsalId": new_id("rehearsal"), "env": store.env}
        await rehearse(setup, state, call, keep_as=of["rehearsalId"])
    try:
        review = await store.call(
            REVIEW,
            change_id=of.get("changeId"),
            rehearsal_id=of.get("rehearsalId"),
            review_id=of.get("reviewId"),
        )
    except ApiError as error:
        if error.code == "conflict":
            card["title"] = f"{lead}what was reviewed has changed since, so nothing would go."
            return
        if error.code not in ("not_found", "invalid", "forbidden"):
            raise
        card["title"] = f"Try a change with “{call.name}”. In a trial, it changed nothing."
        return
    card["title"] = lead + review["summary"]
    headlines = [line["headline"] for line in review["lines"]]
    card["review"] = CardReview(of=of, summary=review["summary"], headlines=headlines)


async def _schedule(store: StoreClient, at: str | None, until: str | None) -> str:
    """When a release would happen, by the store's clocks."""
    from storewright.api.contracts.releases import READ_TIMES

    try:
        return (await store.call(READ_TIMES, at=at, until=until))["schedule"]
    except ApiError as error:
        if error.code != "invalid":
            raise
        return f"This release would be refused: {error.message}"
