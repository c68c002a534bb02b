"""What a write from a turn says about approval, and the reasons that the commit gives back."""

from functools import cached_property
from typing import Annotated, Final

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.documents.paths import BRIEF

NEEDS_APPROVAL: Final = "needs_approval"
RehearsalId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{16,64}$")]


class Reason(Shape):
    """One staged thing that the person must allow."""

    # A digest of that very thing, so that allowing one script allows no other.
    id: str
    path: str
    text: str


class Gate(Shape):
    """A commit that has one refuses, with `needs_approval`, whatever has a reason that is not `confirmed`."""

    confirmed: list[Annotated[str, Field(max_length=64)]] = Field(default_factory=list)
    # Save nothing, and answer as if it were saved, with the unconfirmed `reasons`.
    rehearsal: bool = False
    # With a rehearsal: keep what it stages under this id, so that a card can show its review.
    keep_as: RehearsalId | None = None
    # The chat has read strangers' text, so a change to the store's brief has a reason too.
    after_outside_text: bool = False
    # The person has allowed every call of the tool, which leaves only that reason.
    only_brief: bool = False

    def refuses(self, reason: Reason) -> bool:
        if self.only_brief and reason.path != str(BRIEF):
            return False
        return reason.id not in self._confirmed

    @cached_property
    def _confirmed(self) -> frozenset[str]:
        # One script may delete many thousands of documents, each with its reason.
        return frozenset(self.confirmed)
