"""Words a refused save for the person who typed it: by field, and with no path."""

import re

from storewright.api.contracts.drafts import FieldProblem
from storewright.content.guards.validation import NotValid
from storewright.errors import ApiError

_ABOUT_A_KEY = re.compile(r'"([^"]+)" ((?:is|must|needs|has|holds|names) .*)', re.DOTALL)
# By how the validator's sentence begins.
_PLAINER = {
    'the slug "': ("slug", "This address cannot be used. Try other words, joined by hyphens."),
    "a scheduled entry needs": ("publishAt", "Choose when this is to be published."),
}


def problems_in(refusal: ApiError) -> list[FieldProblem]:
    if isinstance(refusal, NotValid):
        return [_worded(problem) for problem in refusal.problems]
    if "holder" in refusal.details and "slug" in refusal.message:
        return [FieldProblem(key="slug", message="Another page has this address. Choose a different one.")]
    return [_worded(refusal.message)]


def _worded(problem: str) -> FieldProblem:
    for beginning, (key, message) in _PLAINER.items():
        if problem.startswith(beginning):
            return FieldProblem(key=key, message=message)
    about = _ABOUT_A_KEY.fullmatch(problem)
    if about is None:
        return FieldProblem(key="", message=f"{problem[:1].upper()}{problem[1:].rstrip('.')}.")
    if about[2] == "is required":
        return FieldProblem(key=about[1], message="Fill this in.")
    # What follows the first sentence is advice for a model.
    return FieldProblem(key=about[1], message=f"This {about[2].partition('. ')[0].rstrip('.')}.")
