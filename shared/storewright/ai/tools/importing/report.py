"""What an import tells of its work."""

from typing import Literal, NotRequired, TypedDict

from storewright.content.importing.plan import SkippedLine


class FailedImage(TypedDict):
    line: int
    url: str
    reason: str


class ImportReport(TypedDict):
    """`found` counts the whole file, and the rest all that is done so far. A cut list has its total."""

    format: str
    found: dict[str, int]
    created: int
    updated: int
    unchanged: int
    filesCopied: int
    done: int
    total: int
    skipped: list[SkippedLine]
    skippedTotal: NotRequired[int]
    failedImages: list[FailedImage]
    failedImagesTotal: NotRequired[int]
    notes: list[str]
    notesTotal: NotRequired[int]
    dryRun: NotRequired[Literal[True]]
    changeId: NotRequired[str | None]
    # With which the tool goes on.
    cursor: NotRequired[str]
