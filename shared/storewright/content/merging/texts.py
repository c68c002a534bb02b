"""Merges two edits of a text: first by lines or blocks and then, where both changed one, by words."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from storewright.content.merging.markup import TAG, blocks_of, is_sound
from storewright.content.merging.stretches import Stretch, stretches

# Thai, Japanese and Chinese have no spaces, so each character stands for a word.
_UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
# Any other word runs from space to space, so an address or a date is never pieced together from two.
_WORDS = re.compile(rf"[^\s{_UNSPACED}]+|\s+|.")
_WORDS_AND_TAGS = re.compile(rf"{TAG}|[^\s<{_UNSPACED}]+|\s+|.")
_LINES = re.compile(r"\n|[^\n]+")
_ENDS_SENTENCE = re.compile(r"[.!?…。؟\uff01\uff1f][\"'”»)]?\s*$")
_WHOLE_LINES = re.compile(r"^\s*\n|\n\s*$|</(?:p|li|h[1-6]|tr|[uo]l|div|blockquote|figure|table)>\s*$")
_TAG = re.compile(TAG)


class MergedText(NamedTuple):
    """The text if each overlap goes my way, and if it goes theirs. With no overlap they are equal."""

    mine: str
    theirs: str


def merged_text(base: str, mine: str, theirs: str, *, is_markup: bool = False) -> MergedText:
    parts = list(_parts(Stretch(base, mine, theirs), is_markup))
    my_way = "".join(part.mine for part in parts)
    their_way = "".join(part.theirs for part in parts)
    if not is_markup:
        return MergedText(my_way, their_way)
    return MergedText(
        my_way if is_sound(my_way, mine, theirs) else mine,
        their_way if is_sound(their_way, mine, theirs) else theirs,
    )


def _parts(whole: Stretch, is_markup: bool) -> Iterator[MergedText]:
    words = _WORDS_AND_TAGS if is_markup else _WORDS
    for lines in _divided(whole, blocks_of if is_markup else _LINES.findall):
        if (agreed := _agreed(lines, whole)) is not None:
            yield MergedText(agreed, agreed)
        elif not all(lines) or (is_markup and not _keeps_its_words(lines)):
            yield MergedText(lines.mine, lines.theirs)
        else:
            for stretch in _divided(lines, words.findall):
                agreed = _agreed(stretch, whole)
                yield (
                    MergedText(stretch.mine, stretch.theirs) if agreed is None else MergedText(agreed, agreed)
                )


def _divided(stretch: Stretch, pieces_of: Callable[[str], list[str]]) -> Iterator[Stretch]:
    return stretches(pieces_of(stretch.base), pieces_of(stretch.mine), pieces_of(stretch.theirs))


def _keeps_its_words(blocks: Stretch) -> bool:
    """Whether neither side has emptied the blocks in which the other wrote."""
    base, mine, theirs = (bool(_TAG.sub("", side).strip()) for side in blocks)
    return not base or (mine and theirs)


def _agreed(stretch: Stretch, whole: Stretch) -> str | None:
    """What the stretch becomes; None if someone has to choose."""
    base, mine, theirs = stretch
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    if base or not whole.base:
        return None
    # Both added something at one place. Whole sentences or paragraphs can follow one another.
    if all(_ENDS_SENTENCE.search(side[-20:]) or _is_whole_lines(side) for side in (mine, theirs)):
        is_spaced = theirs[-1].isspace() or mine[0].isspace() or theirs[-1] in ">。\uff01\uff1f"
        return theirs + mine if is_spaced else f"{theirs} {mine}"
    return None


def _is_whole_lines(text: str) -> bool:
    return bool(_WHOLE_LINES.search(text[:20] + text[-20:]))
