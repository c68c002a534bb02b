"""The elements that markup places by their id."""

import re

from storewright.content.documents.spelling import composed

_PLACED = re.compile(r"""(?:\{\{[{~]?|\()\s{0,20}element\s{1,20}["'](\w[\w.-]{0,127})["']""")


def elements_placed_in(markup: str) -> list[str]:
    return _PLACED.findall(composed(markup))
