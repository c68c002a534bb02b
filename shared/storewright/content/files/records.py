"""What is stored of a file: a document under `files/` that points at an immutable blob."""

from typing import NotRequired

from typing_extensions import TypedDict

# An image field's value: `src`, `width`, `height`, `srcset`, `alt`, and each variant's address by its key.
ImageValue = dict[str, str | int]


class FileRecord(TypedDict):
    blob: str
    size: int
    contentType: str
    md5: str
    # For a stylesheet: the files that it refers to.
    uses: NotRequired[list[str]]
    private: NotRequired[bool]
    # Set on uploads. Browsers keep such a file for ever, so its address is never given other bytes.
    permanent: NotRequired[bool]
    # The same for every upload of the same bytes, variants and privacy.
    identity: NotRequired[str]
    image: NotRequired[ImageValue]
    # For a variant of an image: the name of the image.
    variantOf: NotRequired[str]
