"""The sample shop: its own documents and files, and the kit's sections."""

from pathlib import Path

from storewright.core.starters.folders import documents_in
from storewright.core.starters.kit import kit_elements
from storewright.jsontext import Json

_FOLDER = Path(__file__).resolve().parent


def sample_documents() -> dict[str, Json]:
    """Values by path, for the store `sample`, without its `files/` documents."""
    return kit_elements("en") | documents_in(_FOLDER / "documents")


def sample_files() -> dict[str, bytes]:
    """Bytes by name under /files/."""
    return {file.name: file.read_bytes() for file in sorted((_FOLDER / "files").glob("[!.]*"))}
