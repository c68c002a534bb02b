"""Which of an original's texts have changed since they were translated. Their revisions alone tell."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from storewright.content.review.texts import Texts

_ROW = re.compile(r"\[[^\]]*\]")


class Version(NamedTuple):
    at: float
    change_id: str
    texts: Texts


def field_of(address: str) -> str:
    """What the same text of each row of a list has in common."""
    return _ROW.sub("[]", address)


def translated_from(originals: Sequence[Version], translations: Sequence[Version]) -> dict[str, str]:
    """By each translated text's address: the original's words then, if it no longer has them.

    Both histories are newest first. What one change wrote in both locales goes together, in any order.
    """
    present = {(field_of(address), text.words) for address, text in originals[0].texts.items()}
    places = [_places(version.texts) for version in translations]
    found = {}
    for address in translations[0].texts:
        first, former = _first_written(address, translations, places)
        then = next(
            (each for each in originals if each.at <= first.at or each.change_id == first.change_id), None
        )
        source = then.texts.get(former) if then else None
        if source and (field_of(address), source.words) not in present:
            found[address] = source.words
    return found


def _places(texts: Texts) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for address, text in texts.items():
        places.setdefault(text.words, []).append(address)
    return places


def _first_written(
    address: str, versions: Sequence[Version], places: list[dict[str, list[str]]]
) -> tuple[Version, str]:
    """The earliest version with this text, and its address there. A move or an undo translates nothing."""
    words = versions[0].texts[address].words
    first = 0
    for place in range(1, len(versions)):
        earlier = places[place].get(words, [])
        later = places[place - 1].get(words, [])
        if address in earlier:
            first = place
        elif first == place - 1 and (moved := [each for each in earlier if each not in later]):
            first = place
            address = moved[0]
    return versions[first], address
