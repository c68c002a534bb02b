"""Finding deleted files and entries, bringing them back, and purging them for good. No tool calls these."""

from typing import NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.documents import WrittenDocument
from storewright.api.contracts.route import Route, StoreBody, WriteBody


class ListDeletedBody(StoreBody):
    cursor: str | None = None


class DeletedThing(TypedDict):
    path: str
    # An entry's last title.
    title: NotRequired[str]
    deleted: str
    # The deletion has yet to be published, so it cannot be purged.
    isLive: bool


class DeletedPage(TypedDict):
    deleted: list[DeletedThing]
    cursor: NotRequired[str]


class BringBackBody(WriteBody):
    path: str = Field(description="As the list of what is deleted has it.")


class PurgeBody(StoreBody):
    path: str = Field(description="A deleted file, or a deleted entry in any locale.")
    dry_run: bool = False
    confirmation: str | None = Field(default=None, description="What the dry run answered.")


class Purged(TypedDict):
    # An entry's locales, or an image and its variants.
    paths: list[str]
    # In both environments.
    revisions: int
    # The size of the files' bytes that go.
    bytes: int
    # Other files, present or in history, that have the same bytes. Those bytes stay.
    sharedWith: list[str]
    # Where copies may remain.
    notReached: list[str]
    # Only from a dry run.
    confirmation: NotRequired[str]
    # Only from a purge. If false, it was interrupted, and goes on by itself within minutes.
    finished: NotRequired[bool]


LIST_DELETED = Route(
    "/project/deleted/list",
    "List the deleted files and entries that history still holds.",
    ListDeletedBody,
    DeletedPage,
    needs="settings.write",
    also_needs=("store.read",),
)
BRING_BACK = Route(
    "/project/deleted/restore",
    "Bring back a deleted file with its variants, or an entry with the translations that went with it.",
    BringBackBody,
    WrittenDocument,
    needs="content.write",
    or_needs=("files.write",),
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
PURGE = Route(
    "/project/deleted/purge",
    "Purge a deleted file or entry from storage and history, in both environments. It cannot be undone, "
    "and needs the confirmation that a dry run gives.",
    PurgeBody,
    Purged,
    needs="settings.write",
    also_needs=("store.read", "content.write", "files.write", "publish"),
    action="Purging",
)
