"""Reading a whole store out, and making a new store from what was read."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody, StoreId
from storewright.jsontext import Json

BlobId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,127}$")]


class BackupRecordsBody(StoreBody):
    cursor: str | None = Field(default=None)


class BackupBlobBody(StoreBody):
    blob: BlobId
    offset: int = Field(default=0, ge=0)


class RestoringBody(StoreBody):
    restore_id: str = Field(max_length=100)


class RestoreRecordsBody(RestoringBody):
    from_store_id: StoreId
    lines: list[str] = Field(max_length=200)


class RestoreBlobBody(RestoringBody):
    blob: BlobId
    size: int = Field(ge=0)
    md5: str = Field(max_length=32)


class BackupLine(TypedDict):
    """A record in a backup. It suits any database, and only the root's path has the store's id."""

    kind: str
    # Its shelf, below the store.
    within: str
    id: str
    data: Json


class BackupOutline(TypedDict):
    # It grows with every change to a document.
    revisions: int
    domains: list[str]
    blobs: list[str]


class BackupRecords(TypedDict):
    # Each is a `BackupLine`, as JSON.
    lines: list[str]
    cursor: NotRequired[str]


class BackupBlob(TypedDict):
    """Cloud Storage gives a signed `url`. A data folder gives a piece of the blob as base64 `data`."""

    size: int
    md5: str
    url: NotRequired[str]
    data: NotRequired[str]


class BegunRestore(TypedDict):
    restoreId: str


class RestoredRecords(TypedDict):
    saved: int


class BlobDestination(TypedDict):
    """There is no `uploadUrl` once the blob is there whole."""

    uploadUrl: NotRequired[str]


READ_OUTLINE = Route(
    "/project/backup/outline",
    "Read what a backup needs beside records.",
    StoreBody,
    BackupOutline,
    needs="settings.write",
)
READ_RECORDS = Route(
    "/project/backup/records",
    "Read a page of a store's records.",
    BackupRecordsBody,
    BackupRecords,
    needs="settings.write",
    also_needs=("members.manage",),
    action="A backup",
)
READ_BLOB = Route(
    "/project/backup/blob", "Read one of a store's blobs.", BackupBlobBody, BackupBlob, needs="settings.write"
)
BEGIN_RESTORE = Route(
    "/project/restore/begin",
    "Reserve a store's id, and clear what an unfinished restore left under it.",
    StoreBody,
    BegunRestore,
    needs="settings.write",
    operator_only=True,
)
RESTORE_RECORDS = Route(
    "/project/restore/records",
    "Save a batch of a backup's records. This is safe to repeat.",
    RestoreRecordsBody,
    RestoredRecords,
    needs="settings.write",
    operator_only=True,
)
RESTORE_BLOB = Route(
    "/project/restore/blob",
    "Ask where to upload one of a backup's blobs.",
    RestoreBlobBody,
    BlobDestination,
    needs="settings.write",
    operator_only=True,
)
FINISH_RESTORE = Route(
    "/project/restore/finish",
    "Save a backup's root documents, with which the store begins to exist.",
    RestoreRecordsBody,
    RestoredRecords,
    needs="settings.write",
    operator_only=True,
)
