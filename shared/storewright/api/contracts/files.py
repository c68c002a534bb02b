"""A store's files: listing and reading them, writing them as text, adding images, and uploading."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody, WriteBody, Written
from storewright.content.files.records import ImageValue


class ListFilesBody(StoreBody):
    prefix: str = Field(default="", max_length=400)
    search: str = Field(default="", max_length=300, description="Words that must all be in a file's name.")
    kind: Literal["image", "other"] | None = Field(default=None)
    public_only: bool = Field(default=False)
    limit: int = Field(default=100, ge=1, le=500)
    cursor: str | None = Field(default=None)


class ReadFileBody(StoreBody):
    path: str


class ReadBytesBody(ReadFileBody):
    offset: int = Field(default=0, ge=0)


class WriteFileBody(WriteBody):
    path: str
    content: str | None = Field(default=None)
    edits: list[tuple[str, str]] = Field(default_factory=list)
    private: bool | None = Field(default=None)


class ImageBody(WriteBody):
    name: str
    schema_id: str | None = Field(default=None)
    field: str | None = Field(default=None)
    alt: str | None = Field(default=None, max_length=1000)


class ClaimImageBody(ImageBody):
    release: bool = Field(default=False)


class AddImageBody(ImageBody):
    data: str = Field(default="", description="The image, in base64.")
    attachment: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_]{1,100}/[0-9a-f]{32}$")


class UploadOptions(StoreBody):
    private: bool = Field(default=False)
    bundle: bool = Field(default=False, description="Unpack this zip as a template bundle.")
    # These two name the image field that the picture is for.
    schema_id: str | None = Field(default=None, max_length=300)
    field: str | None = Field(default=None, max_length=300)


class StartUploadBody(UploadOptions):
    name: str
    size: int = Field(ge=0, strict=True)
    content_type: str = Field(default="", max_length=200, pattern=r"^([\w.+-]+/[\w.+-]+ *(;.*)?)?$")


class PutChunkBody(StoreBody):
    url: str
    content_range: str
    data: str = Field(description="The chunk, in base64.")


class FinishUploadBody(WriteBody):
    upload_id: str = Field(max_length=100)
    # Each checksum is in hexadecimal or base64.
    md5: str | None = Field(default=None, max_length=32)
    crc32c: str | None = Field(default=None, max_length=8, alias="crc32c")
    alt: str | None = Field(default=None, max_length=1000)


class UploadLinkBody(UploadOptions):
    folder: str | None = Field(default=None, max_length=100)


class FileSummary(TypedDict):
    path: str
    url: str
    size: int
    contentType: str
    private: NotRequired[bool]
    image: NotRequired[ImageValue]


class ListedFile(FileSummary):
    rev: int


class FileList(TypedDict):
    files: list[ListedFile]
    cursor: NotRequired[str]


class FileFacts(FileSummary):
    md5: str


class TextOrLink(TypedDict):
    content: NotRequired[str]
    downloadUrl: NotRequired[str]


class FileContent(FileFacts, TextOrLink):
    """Text comes as `content`, and anything else as a signed `downloadUrl`."""

    rev: int


class FileBytes(FileFacts):
    # In base64.
    data: str


class FileChange(Written):
    changeId: str
    unchanged: NotRequired[Literal[True]]


class SavedFile(FileFacts, FileChange):
    pass


class ImageClaim(TypedDict):
    """With neither key, the caller holds the claim and may make the image."""

    earlier: NotRequired[SavedFile]
    # Another try holds the same idempotency key.
    busy: NotRequired[bool]


class StartedUpload(TypedDict):
    uploadId: str
    uploadUrl: str


class UploadProgress(TypedDict):
    # How many bytes have arrived.
    held: int


class UploadsAddress(TypedDict):
    url: str | None


class UnpackedBundle(TypedDict):
    name: str
    url: str
    files: int


class WithBundle(TypedDict):
    bundle: NotRequired[UnpackedBundle]


class UploadedFile(SavedFile, WithBundle):
    pass


class IssuedUploadLink(TypedDict):
    url: str
    expiresIn: int
    folder: NotRequired[str]


_BUNDLE_RIGHTS = "A `bundle` also needs `templates.write`, `styles.write` and `scripts.write`."

LIST_FILES = Route(
    "/project/files/list",
    "List files, without images' variants.",
    ListFilesBody,
    FileList,
    needs="store.read",
)
READ_FILE = Route(
    "/project/files/read",
    "Read a file: text as it is, and anything else through a signed link.",
    ReadFileBody,
    FileContent,
    needs="store.read",
)
READ_BYTES = Route(
    "/project/files/bytes",
    "Read up to 4 MiB of a file, from an offset.",
    ReadBytesBody,
    FileBytes,
    needs="store.read",
)
WRITE_FILE = Route(
    "/project/files/write",
    "Write or edit a text file, or set whether a file is private.",
    WriteFileBody,
    SavedFile,
    needs="files.write",
    changes_env=True,
    writes_documents=True,
)
CLAIM_IMAGE = Route(
    "/project/images/claim",
    "Check that an image can be added, and hold its idempotency key while it is made.",
    ClaimImageBody,
    ImageClaim,
    needs="files.write",
    changes_env=True,
    writes_documents=True,
)
ADD_IMAGE = Route(
    "/project/images/add",
    "Add an image, from its bytes or from a chat's attachment.",
    AddImageBody,
    SavedFile,
    needs="files.write",
    changes_env=True,
    writes_documents=True,
)
START_UPLOAD = Route(
    "/project/uploads/start",
    "Start a resumable upload.",
    StartUploadBody,
    StartedUpload,
    needs="files.write",
    further_rights=_BUNDLE_RIGHTS,
    changes_env=True,
    writes_documents=True,
)
PUT_CHUNK = Route(
    "/project/uploads/put",
    "Send a chunk of an upload to a data folder that no server serves.",
    PutChunkBody,
    UploadProgress,
    needs="files.write",
)
FINISH_UPLOAD = Route(
    "/project/uploads/finish",
    "Check the bytes that have arrived, and save them as a file.",
    FinishUploadBody,
    UploadedFile,
    needs="files.write",
    further_rights=_BUNDLE_RIGHTS,
    changes_env=True,
    writes_documents=True,
)
READ_UPLOADS_ADDRESS = Route(
    "/project/uploads/address",
    "Read the address of the uploads function.",
    StoreBody,
    UploadsAddress,
    needs="files.write",
)
MAKE_UPLOAD_LINK = Route(
    "/project/uploads/link",
    "Make a link with which a person who has no token uploads to one folder.",
    UploadLinkBody,
    IssuedUploadLink,
    needs="files.write",
    further_rights=_BUNDLE_RIGHTS,
    changes_env=True,
)
