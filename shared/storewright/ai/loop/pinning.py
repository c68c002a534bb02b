"""Ties a call to the review that its card shows, so that what the person allows is what goes."""

from storewright.ai.loop.setup import LoopSetup
from storewright.ai.loop.state import ChatState, OpenCall
from storewright.ai.tools.in_words import REVIEWED
from storewright.ai.tools.kit.dispatch import result_of
from storewright.errors import ApiError

_BREAKS_SHOWN = 10


async def pin_review(setup: LoopSetup, state: ChatState, call: OpenCall) -> list[str] | None:
    """Adds a `reviewId` to the first open call, and gives what the card must say of that review.

    It gives None for a call that turns out only to read, which the `reviewId` then holds it to.
    """
    reviewed = REVIEWED.get(call.name)
    if not (reviewed and reviewed.is_pinned):
        return []
    context = setup.context_for(state, call)
    trial = await setup.signal.race(result_of(setup.tools, context, call.name, call.args | {"dryRun": True}))
    if not trial["ok"]:
        raise ApiError(trial["error"], trial["message"])
    state.added_args = {"reviewId": trial["reviewId"]}
    if setup.tools[call.name].may_only_read and not trial["total"]:
        return None
    notes = [each["why"] for each in trial.get("alsoPublishes", ())]
    breaks = trial.get("breaks", [])
    notes += [f"It breaks “{each['title']}”: {each['message']}" for each in breaks[:_BREAKS_SHOWN]]
    if more := len(breaks[_BREAKS_SHOWN:]):
        notes.append(f"It causes {more} more faults, which the Publish screen lists.")
    notes += reviewed.notes(call.args)
    notes += [f"Already scheduled: {each}" for each in trial.get("scheduled", ())]
    return notes + [trial[key] for key in ("unchecked", "warning") if key in trial]
