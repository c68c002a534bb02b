"""Reading a whole store out, and making a new store from what was read."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody, StoreId
from storewright.jsontext import Json

BlobId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,127}$")]


class BackupBody(StoreBody):
    backup_id: BlobId


class BackupOutlineBody(StoreBody):
    backup_id: BlobId | None = Field(default=None)


class BackupRecordsBody(StoreBody):
    cursor: str | None = Field(default=None)


class BackupBlobBody(StoreBody):
    blob: BlobId
    # Naming the backup keeps it open.
    backup_id: BlobId | None = Field(default=None)
    # The blob is one of that backup's `attachments`.
    attachment: bool = Field(default=False)
    offset: int = Field(default=0, ge=0)


class RestoringBody(StoreBody):
    restore_id: str = Field(max_length=100)


class RestoreRecordsBody(RestoringBody):
    from_store_id: StoreId
    lines: list[str] = Field(max_length=200)


class FinishRestoreBody(RestoreRecordsBody):
    # The operator grants the backup's balance, though this install cannot vouch for it.
    with_balance: bool = Field(default=False)


class RestoreBlobBody(RestoringBody):
    blob: BlobId
    size: int = Field(ge=0)
    md5: str = Field(max_length=32)


class RestoreAttachmentBody(RestoreBlobBody):
    from_store_id: StoreId


class BackupLine(TypedDict):
    """A record in a backup. It suits any database, and any id for the store."""

    kind: str
    # Its shelf, below the store; for a part of a chat, the session's id.
    within: str
    id: str
    data: Json


class BackupOutline(TypedDict):
    # It grows with every change to a document.
    revisions: int
    domains: list[str]
    blobs: list[str]
    # These two come with a `backupId`. Only the operator's backup holds other people's chats.
    attachments: NotRequired[list[str]]
    chatsLeftOut: NotRequired[int]


class BackupRecords(TypedDict):
    # Each is a `BackupLine`, as JSON. There are none until the moment has been set aside.
    lines: list[str]
    cursor: NotRequired[str]
    # From when the moment has been chosen.
    backupId: NotRequired[str]
    # Until then: the job that is part of the way through changing the live site, or "purge".
    waitingFor: NotRequired[str]


class EndedBackup(TypedDict):
    ended: str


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


class FinishedRestore(RestoredRecords):
    # What the wallet has, and what the backup says that it had.
    balanceUsd: float
    claimedUsd: float


class BlobDestination(TypedDict):
    """There is no `uploadUrl` once the blob is there whole."""

    uploadUrl: NotRequired[str]


READ_OUTLINE = Route(
    "/project/backup/outline",
    "Read what a backup needs beside records.",
    BackupOutlineBody,
    BackupOutline,
    needs="settings.write",
)
READ_RECORDS = Route(
    "/project/backup/records",
    "Read a page of a store's records, all as they were at one moment. With no cursor, this begins a backup.",
    BackupRecordsBody,
    BackupRecords,
    needs="settings.write",
    also_needs=("members.manage",),
    action="A backup",
)
READ_BLOB = Route(
    "/project/backup/blob", "Read one of a store's blobs.", BackupBlobBody, BackupBlob, needs="settings.write"
)
END_BACKUP = Route(
    "/project/backup/end",
    "Remove what was set aside for a backup. Otherwise it goes a day after its last request.",
    BackupBody,
    EndedBackup,
    needs="settings.write",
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
RESTORE_ATTACHMENT = Route(
    "/project/restore/attachment",
    "Ask where to upload an attachment of a chat that has been restored.",
    RestoreAttachmentBody,
    BlobDestination,
    needs="settings.write",
    operator_only=True,
)
FINISH_RESTORE = Route(
    "/project/restore/finish",
    "Save a backup's root documents and its wallet, with which the store begins to exist.",
    FinishRestoreBody,
    FinishedRestore,
    needs="settings.write",
    operator_only=True,
)
