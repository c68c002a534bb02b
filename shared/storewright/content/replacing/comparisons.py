"""Which of the texts that templates compare with must be replaced too, for their filters to still hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from storewright.content.replacing.documents import Hit
from storewright.content.replacing.matching import Comparison
from storewright.content.replacing.runs import ANY_KEY

# No template spells out a longer value to compare with.
_LONGEST = 200


@dataclass
class Comparisons:
    """Is shown every hit in the store. Keys go by their last name, whatever their collection."""

    _made: set[Comparison] = field(default_factory=set)
    _replaced_keys: set[str] = field(default_factory=set)
    _kept: set[Comparison] = field(default_factory=set)

    def add(self, hits: Iterable[Hit]) -> None:
        for hit in hits:
            self._made.update(match.comparison for match in hit.matches if match.comparison)
            key = next(step for step in reversed(hit.steps) if isinstance(step, str))
            if hit.is_replaced:
                self._replaced_keys |= {key, ANY_KEY}
            elif len(hit.text) <= _LONGEST:
                self._kept.add(Comparison(key, hit.text))

    def following(self) -> set[Comparison]:
        """Those whose key's values are replaced, and which no value will still equal."""
        return {each for each in self._made - self._kept if each.key in self._replaced_keys}
