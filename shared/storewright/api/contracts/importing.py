"""An import, as a long job. Its runner reads the file and fetches the pictures, and core saves each batch."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.jobs import JobBody, JobStatus
from storewright.api.contracts.route import Route, StoreBody, WriteBody, Written
from storewright.api.shapes import Shape
from storewright.jsontext import Json

MAX_STEPS = 500
MAX_FILES = 500
MAX_NAMES = 2000

_Name = Annotated[str, Field(max_length=1000)]


class WantedCollection(Shape):
    """What the store needs in order to hold and show the entries. Nothing that it has is replaced."""

    key: str = Field(pattern=r"^\w[\w.-]{0,127}$")
    fields: list[Json]
    route: str | None = Field(default=None)
    shown_as: Literal["products", "articles"] | None = Field(
        default=None,
        description="Given, it gets templates and, if new, a listing and a menu link.",
    )
    categories: list[Json] = Field(default_factory=list)
    taken: list[str] = Field(
        default_factory=list, description="The categories' keys that entries have as ids."
    )
    has_own_index: bool = Field(default=False, description="Whether the import brings that page itself.")


class ImportedLink(Shape):
    label: str = Field(max_length=200)
    href: str = Field(max_length=2000)


class OpenImportBody(WriteBody):
    source: str = Field(max_length=100, description="A digest of the file.")
    source_path: _Name | None = Field(
        default=None, description="The file in the store, from which the tick goes on."
    )
    options: Json = Field(default_factory=dict, description="Those of `importContent`.")
    dry_run: bool = Field(default=False)
    total: int = Field(ge=0, description="How many steps there are.")
    collections: list[WantedCollection] = Field(default_factory=list, max_length=10)
    menu: list[ImportedLink] = Field(default_factory=list, max_length=50, description="Added to the store's.")
    has_stock: bool = Field(default=False)
    nonce: str | None = Field(default=None, max_length=100, description="Go on with that import, or fail.")


class ExportedRow(Shape):
    """The version of this store's entry that a row was exported from."""

    env: Literal["demo", "prod"]
    locale: str = Field(max_length=100)
    rev: int = Field(ge=1, lt=10**10)


class ImportedEntry(Shape):
    collection: str
    id: str
    values: Json
    origin: str | None = Field(
        default=None,
        description="What it was in the old system. Without one, `id` names the entry to update.",
    )
    former_origin: str | None = Field(
        default=None, description="An origin that a stored entry of the same title or SKU may have instead."
    )
    written_id: str | None = Field(default=None, description="The entry to update, if one has this very id.")
    stock: dict[str, int] = Field(default_factory=dict, description="By SKU.")
    locale: str | None = Field(default=None, description="Given, `id` is the entry's very id.")
    exported: ExportedRow | None = Field(default=None, description="Given, `values` are the edited cells.")
    emptied: list[str] = Field(default_factory=list, description="The dotted keys to clear.")
    is_whole: bool = Field(default=False, description="Clear all that was imported, and is not given now.")
    may_lack_variants: bool = Field(default=False, description="Remove no variant.")
    has_made_skus: bool = Field(default=False, description="A variant that exists keeps its SKU.")
    absent: list[str] = Field(default_factory=list, description="With `title` or `price`, it must exist.")
    overwrites: bool = Field(default=False, description="Replace what has been edited in the store, too.")


class ImportStep(Shape):
    """One entry of the file, or one file that stands alone."""

    line: int
    entry: ImportedEntry | None = Field(default=None)
    file_url: str | None = Field(default=None)
    old_addresses: list[str] = Field(default_factory=list, max_length=100)
    fault: str | None = Field(default=None, description="Why the runner has left the entry out.")
    failed_images: dict[str, str] = Field(default_factory=dict, description="The reason, by address.")


class ImportBody(JobBody):
    nonce: str = Field(max_length=100)


class ImportWriteBody(ImportBody, WriteBody):
    pass


class SaveStepsBody(ImportWriteBody):
    start: int = Field(description="The job's `done`. If that has moved on, nothing is saved.")
    steps: list[ImportStep] = Field(min_length=1, max_length=MAX_STEPS)


class FindFilesBody(StoreBody):
    names: list[_Name] = Field(max_length=MAX_NAMES, description="A picture's has no extension.")


class KeepFileBody(StoreBody):
    name: _Name
    data: str = Field(default="", description="An image, in base64.")
    upload_id: str | None = Field(default=None, description="Instead, an upload whose bytes are all sent.")
    md5: str | None = Field(default=None)


class SaveFilesBody(ImportWriteBody):
    kept: list[str] = Field(max_length=MAX_FILES)


class Tally(TypedDict):
    created: int
    updated: int
    unchanged: int
    filesCopied: int


class ImportProgress(Written):
    jobId: str
    nonce: str
    changeId: str
    status: JobStatus
    done: int
    tally: Tally
    # Its change holds something to undo.
    hasWritten: bool
    hasFindings: bool
    # The documents that this call saved.
    alsoWritten: NotRequired[list[str]]


class SavedCopy(TypedDict):
    """A file's image value, or for any other file its `src` alone; or else why it was refused."""

    value: NotRequired[Json]
    fault: NotRequired[str]


class SavedFiles(ImportProgress):
    # In the order of `kept`.
    copies: list[SavedCopy]


class FoundFiles(TypedDict):
    # By name, as a `SavedCopy` has them.
    values: dict[str, Json]


class KeptFile(TypedDict):
    # Signed, and good for an hour.
    kept: str


class SkippedStep(TypedDict):
    line: int
    reason: str


class FailedImage(TypedDict):
    line: int
    url: str
    reason: str


class Findings(TypedDict):
    skipped: list[SkippedStep]
    failedImages: list[FailedImage]
    notes: list[str]


class ReadFindingsBody(ImportBody):
    cursor: str | None = Field(default=None, max_length=1000)


class FindingsPage(TypedDict):
    batches: list[Findings]
    cursor: NotRequired[str]


OPEN_IMPORT = Route(
    "/project/imports/open",
    "Start an import, with the structure that it needs, or find your unfinished one of the same file.",
    OpenImportBody,
    ImportProgress,
    needs="content.write",
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
SAVE_STEPS = Route(
    "/project/imports/steps",
    "Save an import's next entries, with their stock and redirects. It may take only the first few.",
    SaveStepsBody,
    ImportProgress,
    needs="content.write",
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
FIND_FILES = Route(
    "/project/imports/files/find",
    "Find the files that earlier imports have copied.",
    FindFilesBody,
    FoundFiles,
    needs="store.read",
)
KEEP_FILE = Route(
    "/project/imports/files/keep",
    "Keep a file's bytes, until an import saves it with others.",
    KeepFileBody,
    KeptFile,
    needs="files.write",
    changes_env=True,
)
SAVE_FILES = Route(
    "/project/imports/files/save",
    "Add kept files to the store, in an import's change.",
    SaveFilesBody,
    SavedFiles,
    needs="files.write",
    changes_env=True,
    writes_documents=True,
)
READ_FINDINGS = Route(
    "/project/imports/findings",
    "Read what your import has skipped, and its notes.",
    ReadFindingsBody,
    FindingsPage,
    needs="store.read",
)
