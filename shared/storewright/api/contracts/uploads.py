"""The uploads function: uploads with a token or through a link, and a data folder's signed URLs."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from storewright.api.contracts.files import FinishUploadBody, StartedUpload, StartUploadBody, UploadedFile
from storewright.api.contracts.operation import ANY_FILE, HTML, Operation
from storewright.net.resumable import LOCAL_READS, LOCAL_SESSIONS

_UPLOAD_RIGHTS = (
    "In `prod` it also needs `publish`. A bundle, a style sheet or a script needs the rights to write those."
)
_LINK_RIGHTS = "The link works for as long as its maker may upload."


class DroppedFile(TypedDict):
    name: str
    size: int


class DropToFinish(TypedDict):
    uploadId: str
    crc32c: NotRequired[str]


class DropDescription(TypedDict):
    store: str
    kind: Literal["bundle", "image", "file"]
    live: bool


class ArrivedBlob(TypedDict):
    """A whole upload, in Cloud Storage's words. The checksums are in base64."""

    size: str
    md5Hash: str
    crc32c: str


START = Operation(
    "POST",
    "/admin/upload/start",
    "Start a resumable upload.",
    functions=("uploads",),
    admits="token",
    needs="files.write",
    action="Uploading",
    further_rights=_UPLOAD_RIGHTS,
    body=StartUploadBody,
    answer=StartedUpload,
)
FINISH = Operation(
    "POST",
    "/admin/upload/finish",
    "Check the bytes that have arrived, and save the file. `storeId` and `env` default to the upload's.",
    functions=("uploads",),
    admits="token",
    further_rights="Only whoever started the upload finds it. It needs the same rights as starting.",
    body=FinishUploadBody,
    answer=UploadedFile,
)
DROP_PAGE = Operation(
    "GET",
    "/admin/upload/drop",
    "The page that an upload link opens.",
    functions=("uploads",),
    admits="anyone",
    sends=HTML,
)
DESCRIBE_DROP = Operation(
    "POST",
    "/admin/upload/drop/describe",
    "With a link's key: read what it uploads, and to which store.",
    functions=("uploads",),
    admits="signature",
    further_rights=_LINK_RIGHTS,
    answer=DropDescription,
)
START_DROP = Operation(
    "POST",
    "/admin/upload/drop/start",
    "With a link's key: start an upload to its folder.",
    functions=("uploads",),
    admits="signature",
    further_rights=_LINK_RIGHTS,
    body=DroppedFile,
    answer=StartedUpload,
)
FINISH_DROP = Operation(
    "POST",
    "/admin/upload/drop/finish",
    "With a link's key: finish an upload that it started.",
    functions=("uploads",),
    admits="signature",
    further_rights=_LINK_RIGHTS,
    body=DropToFinish,
    answer=UploadedFile,
)
# These three are served only where the files are in a folder, and answer as Cloud Storage does.
PUT_BYTES = Operation(
    "PUT",
    LOCAL_SESSIONS + "{key}",
    "Send the bytes that Content-Range names. Until all have arrived, the answer is 308.",
    functions=("uploads",),
    admits="signature",
    body=bytes,
    body_type=ANY_FILE,
    answer=ArrivedBlob,
)
CANCEL = Operation(
    "DELETE",
    LOCAL_SESSIONS + "{key}",
    "Cancel an upload.",
    functions=("uploads",),
    admits="signature",
    status=499,
)
READ_BLOB = Operation(
    "GET",
    LOCAL_READS + "{key}",
    "Read a file through a signed link.",
    functions=("uploads",),
    admits="signature",
    sends=ANY_FILE,
)
