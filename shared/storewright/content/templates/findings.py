"""What a render reports to whoever is building the page."""

from typing import NotRequired

from typing_extensions import TypedDict


class RenderFinding(TypedDict):
    check: str
    message: str
    # The template that it is in, and where.
    path: NotRequired[str]
    line: NotRequired[int]
