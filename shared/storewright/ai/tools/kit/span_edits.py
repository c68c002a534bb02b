"""The search-and-replace edit that tools take for a text that is too long to send whole."""

from collections.abc import Iterable

from pydantic import Field

from storewright.api.shapes import Shape


class SpanEdit(Shape):
    search: str = Field(description="Must occur exactly once.")
    replace: str


def as_pairs(edits: Iterable[SpanEdit]) -> list[tuple[str, str]]:
    """The edits as `apply_edits` takes them."""
    return [(edit.search, edit.replace) for edit in edits]
