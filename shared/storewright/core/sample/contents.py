"""The sample shop. Under `documents/`, the files that share a name make up the document at that path."""

import json
from pathlib import Path

from storewright.jsontext import Json

_FOLDER = Path(__file__).resolve().parent


def sample_documents() -> dict[str, Json]:
    """Values by path, for the store `sample`, without its `files/` documents."""
    root = _FOLDER / "documents"
    documents: dict[str, Json] = {}
    for file in sorted(root.rglob("[!.]*.*")):
        path = file.relative_to(root).with_suffix("").as_posix()
        kind = file.suffix.removeprefix(".")
        text = file.read_text(encoding="utf-8")
        key = "data" if path.startswith("templates/store/") else kind
        documents.setdefault(path, {}).update(json.loads(text) if kind == "json" else {key: text})
    return documents


def sample_files() -> dict[str, bytes]:
    """Bytes by name under /files/."""
    return {file.name: file.read_bytes() for file in sorted((_FOLDER / "files").glob("[!.]*"))}
