"""Chooses what a picture shows: a part of the page or of one element, in a size that a model can read."""

import math

from playwright.async_api import FloatRect

from storewright.api.contracts.looks import WHOLE_HEIGHT
from storewright.errors import ApiError
from storewright.frozen import frozen

# Models shrink a picture whose longer side is over about 1,570 pixels.
PART_HEIGHT = 1500
# A line that one part cuts is whole in the next.
_OVERLAP = 60
_STEP = PART_HEIGHT - _OVERLAP
_MARGIN = 8


@frozen
class Region:
    """A rectangle of the page, in whole pixels."""

    left: int
    top: int
    width: int
    height: int

    @property
    def parts(self) -> int:
        return max(1, math.ceil((self.height - _OVERLAP) / _STEP))

    def part_at(self, top: int) -> int:
        return min(max(0, top - self.top) // _STEP + 1, self.parts)

    def part(self, number: int) -> "Region":
        if number > self.parts:
            raise ApiError("invalid", f"There is no part {number}: the last is {self.parts}.")
        skipped = (number - 1) * _STEP
        return Region(self.left, self.top + skipped, self.width, min(PART_HEIGHT, self.height - skipped))

    def whole(self) -> "Region":
        return Region(self.left, self.top, self.width, min(WHOLE_HEIGHT, self.height))

    def around(self, box: FloatRect) -> "Region | None":
        """The box with a small margin, as far as it is in this region."""
        left = max(self.left, math.floor(box["x"]) - _MARGIN)
        top = max(self.top, math.floor(box["y"]) - _MARGIN)
        right = min(self.left + self.width, math.ceil(box["x"] + box["width"]) + _MARGIN)
        bottom = min(self.top + self.height, math.ceil(box["y"] + box["height"]) + _MARGIN)
        return Region(left, top, right - left, bottom - top) if right > left and bottom > top else None

    def as_clip(self) -> FloatRect:
        return {"x": self.left, "y": self.top, "width": self.width, "height": self.height}
