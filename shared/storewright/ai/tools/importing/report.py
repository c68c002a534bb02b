"""What an import tells of its work."""

from typing import Literal, NamedTuple, NotRequired, TypedDict

from storewright.content.importing.plan import Difference, SkippedLine


class FailedImage(TypedDict):
    line: int
    url: str
    reason: str


class Told(NamedTuple):
    """How much of each count and list the earlier reports have told."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    files_copied: int = 0
    skipped: int = 0
    failed_images: int = 0
    notes: int = 0

    def after(self, report: "ImportReport") -> "Told":
        return Told(
            self.created + report["created"],
            self.updated + report["updated"],
            self.unchanged + report["unchanged"],
            self.files_copied + report["filesCopied"],
            self.skipped + report.get("skippedTotal", len(report["skipped"])),
            self.failed_images + report.get("failedImagesTotal", len(report["failedImages"])),
            self.notes + report.get("notesTotal", len(report["notes"])),
        )


class ImportReport(TypedDict):
    """`found`, `done` and `total` are of the whole file, the rest since the cursor."""

    format: str
    found: dict[str, int]
    created: int
    updated: int
    unchanged: int
    filesCopied: int
    done: int
    total: int
    skipped: list[SkippedLine]
    # Each list that is cut has its total.
    skippedTotal: NotRequired[int]
    failedImages: list[FailedImage]
    failedImagesTotal: NotRequired[int]
    notes: list[str]
    notesTotal: NotRequired[int]
    # Of the whole file, in the report that has no cursor before it.
    leftOut: NotRequired[list[Difference]]
    leftOutTotal: NotRequired[int]
    changed: NotRequired[list[Difference]]
    changedTotal: NotRequired[int]
    dryRun: NotRequired[Literal[True]]
    changeId: NotRequired[str | None]
    # With which the tool goes on.
    cursor: NotRequired[str]
