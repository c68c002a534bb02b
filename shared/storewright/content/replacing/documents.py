"""One document's matches, and its values once they are replaced."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any, NamedTuple

from storewright.content.replacing.matching import Finder, Match, spliced
from storewright.content.replacing.places import Place, Steps
from storewright.content.replacing.reasons import Reason
from storewright.jsontext import Json, well_formed

_KEY_CHARACTERS = 200


class Hit(NamedTuple):
    """A text that has matches."""

    steps: Steps
    text: str
    matches: list[Match]

    @property
    def key(self) -> str:
        return well_formed(".".join(map(str, self.steps))[:_KEY_CHARACTERS])

    @property
    def is_replaced(self) -> bool:
        return any(match.splice for match in self.matches)

    @property
    def replaced(self) -> str:
        return spliced(self.text, self.matches)

    def left(self, reason: Reason) -> "Hit":
        """With nothing replaced."""
        matches = [match._replace(reason=match.reason or reason, splice=None) for match in self.matches]
        return self._replace(matches=matches)


def hits_in(places: Iterable[Place], finder: Finder) -> list[Hit]:
    hits = []
    for steps, text, runs in places:
        if finder.may_be_in(text) and (matches := finder.matches(text, runs(text))):
            hit = Hit(steps, text, matches)
            # A title, a name or any other required value must not be lost.
            hits.append(hit.left("emptied") if hit.is_replaced and not hit.replaced.strip() else hit)
    return hits


def with_replacements(values: Json, hits: Iterable[Hit]) -> Json:
    result = deepcopy(values)
    for hit in hits:
        if hit.is_replaced:
            holder: Any = result
            for step in hit.steps[:-1]:
                holder = holder[step]
            holder[hit.steps[-1]] = hit.replaced
    return result
